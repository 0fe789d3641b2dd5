# The strongest models on PhysioNet 2012. The inputs and the GRU's settings were chosen on set A alone.
study: missingness
source: {format: physionet2012, path: ../data/physionet2012}
split: {train: [a], test: [b]}
tasks: [mortality, short_stay_paper]
models: [gru, xgboost, ensemble]
inputs: [values, filled+mask+since]
gru: {hidden_size: 64, learning_rate: 0.005, weight_decay: 1, batch_size: 64}
seeds: 1
small_count: 0
