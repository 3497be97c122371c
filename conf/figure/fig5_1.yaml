# @package _global_
experiment:
  code: chapter5.diagrams:FIG5_1
  group: chapter5
  title: "Early stopping sets: the models that share a training error"
  departures:
    - >-
      Computed from a linear problem with two weights and eight rows.
