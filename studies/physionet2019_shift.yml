# Is the sepsis model reading the patient or the hospital? Thinned measurements, indicator reliance and a landmark task.
study: missingness
source: {format: physionet2019, path: ../data/physionet2019}
split: {train: [a], test: [b]}
tasks: [sepsis_hourly, sepsis_landmark]
inputs: [values, values+mask, mask]
shift: {rates: [0.1, 0.3]}
indicator_reliance: true
seeds: 1
small_count: 0
