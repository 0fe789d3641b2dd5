models:
  - name: stg_physionet2019__stays
    description: The stays of PhysioNet 2019, with the columns of input_stays.

  - name: stg_physionet2019__measurements
    description: The measurements of PhysioNet 2019, with the columns of input_measurements.

  - name: stg_physionet2019__labels
    description: The labels of PhysioNet 2019, with the columns of input_labels.
