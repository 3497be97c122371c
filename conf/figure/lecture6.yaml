# @package _global_
order: 9
ln_lambda: null

experiment:
  code: lecture.fits:ONE_FIT
  group: lecture
  title: A ninth-order polynomial fitted to the ten points
