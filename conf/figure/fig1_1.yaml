# @package _global_
experiment:
  code: chapter1.models:LINEAR
  group: chapter1
  title: The general linear model
