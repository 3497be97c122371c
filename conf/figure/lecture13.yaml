# @package _global_
reps: 1000
n_train: 15
n_test: 100

experiment:
  code: lecture.errors:LECTURE13
  group: lecture
  title: Training and test error over model complexity
  departures:
    - >-
      The lecture sketches the curves. We compute them for polynomials on 15 noisy points of the
      sinusoid.
