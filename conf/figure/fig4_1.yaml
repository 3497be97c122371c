# @package _global_
defaults:
  - /protocol/networks
  - _self_

snr: [0.01, 0.1, 1]
run: 0  # the first that overtrains at run_snr
run_snr: 0.1

experiment:
  code: chapter4.evenness:FIG4_1
  group: chapter4
  title: The hint estimate of the test error as a network overtrains
  departures:
    - >-
      An estimate follows the test error if its level over the last tenth of the passes is above its
      value at the least test error.
