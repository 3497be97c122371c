# @package _global_
defaults:
  - /protocol/linear
  - _self_

passes: 1000

experiment:
  code: chapter2.comparisons:FIG2_9
  group: chapter2
  title: Two augmentation parameters against the other methods
  departures:
    - >-
      `shrinkage_only` is our control: the same substitution with Sy set to Sx, so that it never
      sees the test inputs.
  variants:
    test_noise:
      about: Noisy test targets, as the text of §2.5.2 has it.
      set: {test_noise: true}
    many_reps:
      about: 100,000 repetitions.
      set: {reps: 100000}
      slow: true
