# 50 synthetic DE-SynPUF people in OMOP: enough for `littlefox validate`, too few to model.
study: noise
source: {format: omop, path: ../data/omop_synpuf_50}
small_count: 0
