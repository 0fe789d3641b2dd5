# The robust GRU beside the plain one, with half of set B's observations dropped. Its settings were chosen on set A alone.
study: missingness
source: {format: physionet2012, path: ../data/physionet2012}
split: {train: [a], test: [b]}
tasks: [mortality]
models: [gru, robust_gru]
inputs: [values+mask]
shift: {rates: [0.5]}
small_count: 0
