# @package _global_
order: 1
ln_lambda: null

experiment:
  code: lecture.fits:ONE_FIT
  group: lecture
  title: A straight line fitted to the ten points
