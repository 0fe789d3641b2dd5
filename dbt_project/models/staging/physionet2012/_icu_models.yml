models:
  - name: stg_physionet2012__lines
    description: One row per line of a PhysioNet 2012 record, with its time in hours and -1 read as unknown.

  - name: stg_physionet2012__stays
    description: The stays of PhysioNet 2012, with the columns of input_stays.

  - name: stg_physionet2012__measurements
    description: The measurements of PhysioNet 2012, with the columns of input_measurements.

  - name: stg_physionet2012__labels
    description: The labels of PhysioNet 2012, with the columns of input_labels.
