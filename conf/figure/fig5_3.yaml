# @package _global_
experiment:
  code: chapter5.diagrams:FIG5_3
  group: chapter5
  title: The bin model
  departures:
    - >-
      The curve beside the drawing is our addition.
