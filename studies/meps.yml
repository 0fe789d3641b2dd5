# Which conditions and drugs of earlier survey years precede a first report of dementia? See docs/public-data.md.
study: noise
source: {format: flat, path: ../data/meps_flat}
features: [icd10_sections, drugs]
cohort: {min_prior_days: 365}
models: [logistic]
noise: {mechanisms: [ncar, undercoding], rates: [0.1, 0.3], replicates: 2}
small_count: 0
