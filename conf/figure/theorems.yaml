# @package _global_
reps: 100
n_train: [30, 100, 300, 1000, 10000]
n_weights: 11
snr: 10

experiment:
  code: theorems.statements:THEOREM_CHECKS
  group: beyond
  title: Each theorem checked numerically, as N grows
  departures:
    - >-
      Inputs are Gaussian and M = N. The SNR is 10, since the theorems ask for σ²/N well below the
      signal.
    - >-
      A formula is judged at the greatest N, and holds if it is within 5%. The other asymptotic
      statements are judged from N = 1,000 on. A statement about every problem needs the 99%
      interval of the share of problems to lie above 0.9.
    - >-
      Theorems 2.4.1 and 2.4.2 are judged on the error that the substituted α′ really gives, with α′
      taken from the same noise.
    - >-
      Theorem 5.2.1 uses a one-unit network, whose minimum Newton steps can find.
  variants:
    many_reps:
      about: 1,000 repetitions at the two greatest N.
      set: {reps: 1000, n_train: [1000, 10000]}
      slow: true
    few_weights:
      about: Four weights.
      set: {n_weights: 4}
      slow: true
    many_weights:
      about: Thirty weights.
      set: {n_weights: 30, n_train: [100, 300, 1000, 10000]}
      slow: true
