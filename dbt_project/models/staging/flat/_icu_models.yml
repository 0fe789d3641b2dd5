models:
  - name: stg_flat__stays
    description: The stays of flat files, with the columns of input_stays.

  - name: stg_flat__measurements
    description: The measurements of flat files, with the columns of input_measurements.

  - name: stg_flat__labels
    description: The labels of flat files, with the columns of input_labels.
