# @package _global_
reps: 300
snr: 1
n_train: 30
n_test: 100
n_weights: [2, 5, 10, 15, 20, 25]

experiment:
  code: beyond.dimensionality:DIMENSIONALITY
  group: beyond
  title: Test error as the number of inputs grows at fixed N
  departures:
    - >-
      One problem suits variable selection and the other suits PCA. Inputs have mean zero, so no
      model has a constant.
