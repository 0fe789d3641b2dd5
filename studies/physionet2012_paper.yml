# The protocol of Singh et al. 2021 on PhysioNet 2012: cross-validation, a grid search, a refit, here with three seeds.
study: missingness
source: {format: physionet2012, path: ../data/physionet2012}
split: {train: [a], test: [b]}
tasks: [mortality, short_stay_paper]
tuning: cv
grid: {hidden_size: [32, 64], learning_rate: [0.003, 0.01]}
seeds: 3
small_count: 0
