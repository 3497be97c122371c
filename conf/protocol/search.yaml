# @package _global_
search: descent

experiment:
  variants:
    exact_search:
      about: The least point of the region, in place of the thesis's descent.
      set: {search: exact}
      slow: true
