# Mortality from the first 24 hours, trained on PhysioNet 2012 and tested on the 186 hospitals of the eICU demo.
study: missingness
source: {format: physionet2012, path: ../data/physionet2012}
test_source: {format: eicu, path: ../data/eicu_demo}
tasks: [mortality]
small_count: 0
