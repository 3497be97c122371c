# @package _global_
order: 3
ln_lambda: null

experiment:
  code: lecture.fits:ONE_FIT
  group: lecture
  title: A cubic fitted to the ten points
