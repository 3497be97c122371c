# @package _global_
reps: 1000
n_train: 100
order: 9

experiment:
  code: lecture.fits:MORE_DATA
  group: lecture
  title: A ninth-order polynomial fitted to 100 points
  departures:
    - >-
      The lecture's points are unknown. We show our first data set, and judge over all of them.
