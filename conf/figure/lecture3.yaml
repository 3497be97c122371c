# @package _global_
order: 0
ln_lambda: null

experiment:
  code: lecture.fits:ONE_FIT
  group: lecture
  title: A constant fitted to the ten points
