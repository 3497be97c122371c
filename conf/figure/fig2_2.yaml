# @package _global_
experiment:
  code: chapter1.models:LINEAR
  group: chapter2
  title: The general linear model, with fixed transformation functions
