# OHDSI's Eunomia: 2,694 synthetic people coded in SNOMED. Each common condition concept becomes a block.
study: noise
source: {format: omop, path: ../data/omop_eunomia}
# Half of its observation periods belong to people who are not in `person`.
validation: {severities: {rows_lost: warning}}
small_count: 0
