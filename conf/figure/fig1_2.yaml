# @package _global_
experiment:
  code: chapter1.models:NETWORK
  group: chapter1
  title: The neural network model
