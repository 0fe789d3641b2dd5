# Another outcome needs only a code list: heart failure in the National Hospital Discharge Survey of 2010.
study: noise
source: {format: nhds, path: ../data/nhds2010}
small_count: 0
cohort: {outcome: code_lists/heart_failure.csv}
