# @package _global_
reps: 200
n_test: 100

experiment:
  code: lecture.errors:LECTURE12
  group: lecture
  title: Training and test error over the penalty, at order 9
  departures:
    - >-
      The lecture's test set is unknown, so the errors are means over random test sets.
