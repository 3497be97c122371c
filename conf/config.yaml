# Keys that every experiment takes. docs/configuration.md explains them all.
defaults:
  - _self_
  - figure: ???

seed: 0
variant: default
out: null
n_jobs: -1
backend: joblib
scheduler: null

hydra:
  output_subdir: null
  job:
    chdir: false
