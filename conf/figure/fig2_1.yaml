# @package _global_
defaults:
  - /protocol/networks
  - _self_

snr: [0.01, 0.1, 1]
run: 0  # the first that overtrains at run_snr
run_snr: 0.1

experiment:
  code: chapter2.following:FIG2_1
  group: chapter2
  title: The augmented error of a network as it overtrains
  departures:
    - >-
      The thesis gives no protocol. We use chapter 3's, with inputs drawn uniformly from [−10, 10],
      and show the first run that overtrains. α is 1.
    - >-
      An estimate follows the test error if its level over the last tenth of the passes is above its
      value at the least test error.
