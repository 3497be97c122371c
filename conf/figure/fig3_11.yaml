# @package _global_
defaults:
  - /protocol/networks
  - /protocol/rank_cut
  - /protocol/search
  - _self_

snr: [0.01, 0.1]
run: 0  # the first that overtrains at run_snr
run_snr: 0.1

experiment:
  code: chapter3.single_runs:FIG3_11
  group: chapter3
  title: Augmenting at each stage of training
  departures:
    - >-
      The augmented term takes either sign, so its size is compared. The shares come from a look at
      every tenth of the training.
