models:
  - name: stg_models__stays
    description: The stays of the host project's models, with the columns of input_stays.

  - name: stg_models__measurements
    description: The measurements of the host project's models, with the columns of input_measurements.

  - name: stg_models__labels
    description: The labels of the host project's models, with the columns of input_labels.
