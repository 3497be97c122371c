# @package _global_
reps: 100
snr: [0.1, 1, 10]
n_train: 30
n_test: 30
n_hidden: 10
passes: 1000
undo_bad_steps: true
alpha: 0.5  # or cv, to fit it to the folds as in §3.6
power: 1.5
n_folds: 10

experiment:
  code: chapter3.losses:LOSSES
  group: chapter3
  title: Descent on the augmented error under the losses of §3.7
  heavy: true
  departures:
    - >-
      The thesis runs no such experiment. Inputs are drawn uniformly, since on two even grids the
      augmented term all but vanishes. α = 0.5 lies midway between the training error and (2.3).
    - >-
      The entropic targets are the signs of the centred, noisy teacher. For the variance loss the
      noise's standard deviation grows sevenfold across the input range. Both are scored on noisy
      test targets.
    - >-
      Bad steps are undone, because otherwise most runs overflow under the variance loss. Its
      augmented error has no lower bound, since s can shrink to zero at a test input where g is
      zero. So we judge the share of runs that gain and not a mean.
  variants:
    first_passes:
      about: Too few passes for rounding to grow, so that the check can be tight.
      set: {passes: 50, reps: 4}
      probe: true
    keep_bad_steps:
      about: The thesis's descent, which keeps a step that raises the error.
      set: {undo_bad_steps: false}
      slow: true
    fitted_alpha:
      about: (α1, α2) fitted to the folds at each pass.
      set: {alpha: cv}
      slow: true
