# @package _global_
defaults:
  - /protocol/networks
  - /protocol/rank_cut
  - /protocol/search
  - _self_

n_folds: 10

experiment:
  code: chapter3.output_weights:FIG3_9
  group: chapter3
  title: Substitution against cross validation for the output weights
  departures:
    - >-
      A fold's solution is ((1 − α2) Sx′ + α1 Sy)⁻¹ Sx′ ŵ, with Sx′ from the rows it keeps. The
      thesis does not spell this out.
