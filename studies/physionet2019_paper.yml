# The protocol of Singh et al. 2021 on PhysioNet 2019: cross-validation, a grid search, a refit, here with three seeds.
study: missingness
source: {format: physionet2019, path: ../data/physionet2019}
split: {train: [a], test: [b]}
tasks: [sepsis, sepsis_hourly]
tuning: cv
grid: {hidden_size: [16, 32]}
seeds: 3
small_count: 0
