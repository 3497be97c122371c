# @package _global_
defaults:
  - /protocol/linear
  - _self_

run: 0
run_snr: 1

experiment:
  code: chapter2.alpha_curve:FIG2_3
  group: chapter2
  title: Expected test error over α, with the best α* and the substituted α′
  departures:
    - >-
      The thesis sketches the curve. We compute it for the first problem, and judge the claims over
      all of them.
  variants:
    many_reps:
      about: 100,000 repetitions.
      set: {reps: 100000}
      slow: true
