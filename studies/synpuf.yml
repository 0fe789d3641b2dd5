# Dementia in CMS DE-SynPUF, which is synthetic and has no signal. `littlefox fetch synpuf` downloads the data.
study: noise
source: {format: synpuf, path: ../data/synpuf}
small_count: 0
