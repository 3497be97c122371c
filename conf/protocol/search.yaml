# @package _global_
search: descent
search_passes: 1000

experiment:
  variants:
    first_passes:
      # The search is an adaptive descent too, and magnifies rounding as training does.
      set: {search_passes: 50}
    exact_search:
      about: The least point of the region, in place of the thesis's descent.
      set: {search: exact}
      slow: true
