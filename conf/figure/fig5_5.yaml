# @package _global_
reps: 100
snr: 0.01
n_train: 30
n_test: 50
n_hidden: 10
passes: 1000
undo_bad_steps: false
n_models: 1000
excess: [0.001, 0.003, 0.01, 0.03, 0.1, 0.3]
run: 0

experiment:
  code: chapter5.networks:FIG5_5
  group: chapter5
  title: Test error against training error for a network, with much noise
  departures:
    - >-
      The trained point is no true minimum, so directions without positive curvature are dropped.
      The picture gives their share.
    - >-
      The hint error is measured on the training inputs, and its least value is subtracted before
      exp(−E1).
  variants:
    first_passes:
      about: Too few passes for rounding to grow, so that the check can be tight.
      set: {passes: 50, reps: 4}
      probe: true
    undo_bad_steps:
      about: A step that raises the error is undone.
      set: {undo_bad_steps: true}
      slow: true
