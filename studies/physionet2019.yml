# Sepsis in the PhysioNet 2019 Challenge data, tested in another hospital. Get it with `littlefox fetch physionet2019`.
study: missingness
source: {format: physionet2019, path: ../data/physionet2019}
split: {train: [a], test: [b]}
small_count: 0
