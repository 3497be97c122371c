# @package _global_
defaults:
  - /protocol/linear
  - _self_

experiment:
  code: chapter2.comparisons:FIG2_7
  group: chapter2
  title: The augmented solution against weight decay, both by substitution
  variants:
    test_noise:
      about: Noisy test targets, as the text of §2.5.2 has it.
      set: {test_noise: true}
    paper_plug_in:
      about: Substitution as in the NIPS 10 paper.
      set: {plug_in: augmented}
    many_reps:
      about: 100,000 repetitions.
      set: {reps: 100000}
      slow: true
