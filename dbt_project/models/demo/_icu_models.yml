models:
  - name: demo_patients
    description: >-
      One row per synthetic stay, with the hidden severity and concern that drive its measurements and outcomes.

  - name: demo_stays
    description: The stays of the synthetic ICU demo, with the columns of input_stays.

  - name: demo_measurements
    description: The measurements of the synthetic ICU demo, with the columns of input_measurements.

  - name: demo_labels
    description: The labels of the synthetic ICU demo, with the columns of input_labels.
