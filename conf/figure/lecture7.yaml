# @package _global_
reps: 200
n_test: 100

experiment:
  code: lecture.errors:LECTURE7
  group: lecture
  title: Training and test error over the polynomial order
  departures:
    - >-
      The lecture's test set is unknown, so the errors are means over random test sets.
