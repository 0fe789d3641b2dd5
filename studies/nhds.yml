# Dementia in the National Hospital Discharge Survey of 2010. `littlefox fetch nhds2010` downloads the data.
study: noise
source: {format: nhds, path: ../data/nhds2010}
small_count: 0
