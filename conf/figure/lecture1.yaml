# @package _global_
experiment:
  code: lecture.fits:DATA
  group: lecture
  title: Ten noisy samples of a sinusoid
