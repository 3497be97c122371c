# @package _global_
order: 9
ln_lambda: 0

experiment:
  code: lecture.fits:ONE_FIT
  group: lecture
  title: A ninth-order polynomial with a heavy penalty
