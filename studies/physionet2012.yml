# Mortality and short stay in the PhysioNet 2012 Challenge data. Get it with `littlefox fetch physionet2012`.
study: missingness
source: {format: physionet2012, path: ../data/physionet2012}
split: {train: [a], test: [b]}
small_count: 0
