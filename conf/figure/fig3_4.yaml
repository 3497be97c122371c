# @package _global_
defaults:
  - /protocol/networks
  - _self_

snr: [0.01, 0.1, 1]
run: 0  # the first that overtrains at run_snr
run_snr: 0.1

experiment:
  code: chapter3.single_runs:FIG3_4
  group: chapter3
  title: Errors and weights of a network as it overtrains
  departures:
    - >-
      The input weights count as settled if they move by under 10% of their length after the first
      quarter of the passes.
