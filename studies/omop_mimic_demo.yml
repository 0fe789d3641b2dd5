# 100 MIMIC-IV patients in OMOP: enough for `littlefox validate`, too few to model.
study: noise
source: {format: omop, path: ../data/omop_mimic_demo}
small_count: 0
