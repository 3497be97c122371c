# @package _global_
defaults:
  - /protocol/networks
  - /protocol/rank_cut
  - /protocol/search
  - _self_

snr: [0.01, 0.1, 1]
run: 0  # the first that overtrains at run_snr
run_snr: 0.1

experiment:
  code: chapter3.single_runs:FIG3_8
  group: chapter3
  title: The functions that the solutions and their augmented forms compute
