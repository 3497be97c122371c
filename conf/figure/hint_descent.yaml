# @package _global_
defaults:
  - /protocol/networks
  - _self_

snr: [0.1, 1, 10]
n_folds: 10

experiment:
  code: chapter4.evenness:HINT_DESCENT
  group: chapter4
  title: Other ways to descend with the evenness hint (§4.2, §4.3)
  heavy: true
  departures:
    - >-
      A run is stuck if its training error is twice plain descent's.
    - >-
      The first stage ends at the training error of the same problem's validation-stopped solution.
      The second takes the full number of passes.
