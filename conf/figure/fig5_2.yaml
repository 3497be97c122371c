# @package _global_
experiment:
  code: chapter5.diagrams:FIG5_2
  group: chapter5
  title: Why stopping above the least training error costs, on average
  departures:
    - >-
      Computed from a linear problem with two weights and eight rows.
