# @package _global_
defaults:
  - /protocol/networks
  - _self_

snr: [0.01, 0.1, 1]
run: 0  # the first that overtrains at run_snr
run_snr: 0.1

experiment:
  code: chapter1.overtraining:FIG1_3
  group: chapter1
  title: "Overtraining: the test error rises while the training error falls"
  departures:
    - >-
      The thesis gives no protocol. We use chapter 3's, with inputs drawn uniformly from [−10, 10],
      and show the first run that overtrains.
