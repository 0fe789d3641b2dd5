# The strongest models on PhysioNet 2019's hourly task. On hospital A, forward filling did not help the GRU.
study: missingness
source: {format: physionet2019, path: ../data/physionet2019}
split: {train: [a], test: [b]}
tasks: [sepsis_hourly]
models: [gru, xgboost, ensemble]
inputs: [values, values+mask]
tuning: cv
grid: {hidden_size: [16, 32]}
seeds: 1
small_count: 0
