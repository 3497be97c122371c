# @package _global_
order: [0, 1, 3, 9]
ln_lambda: null

experiment:
  code: lecture.fits:SEVERAL_FITS
  group: lecture
  title: Polynomials of four orders fitted to the ten points
