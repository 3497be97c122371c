# @package _global_
defaults:
  - /protocol/networks
  - _self_

patience: 4

experiment:
  code: chapter3.descents:STOP_ON_AUGMENTED_TERM
  group: chapter3
  title: Stopping when the augmented term grows steadily (§3.5.4)
  departures:
    - >-
      The thesis gives no rule. Ours looks every 25 passes from pass 100 on, and stops once the
      term's size has grown at `patience` looks in a row.
