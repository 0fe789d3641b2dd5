sources:
  - name: littlefox_raw_eicu
    config: {enabled: "{{ (var('littlefox_missingness_source') == 'eicu') | as_bool }}"}
    description: What `littlefox load` writes for the missingness study from eICU.
    schema: raw
    tables:
      - name: eicu_patient
        description: One row per line of `patient`.
      - name: eicu_hospital
        description: One row per line of `hospital`.
      - name: eicu_lab
        description: One row per line of `lab`.
      - name: eicu_vitalperiodic
        description: One row per line of `vitalperiodic`.
      - name: eicu_vitalaperiodic
        description: One row per line of `vitalaperiodic`.
      - name: eicu_nursecharting
        description: One row per line of `nursecharting`.
      - name: eicu_intakeoutput
        description: One row per line of `intakeoutput`.

models:
  - name: stg_eicu__admissions
    description: One row per ICU stay in eICU, with its descriptors and its outcome.

  - name: stg_eicu__stays
    description: The stays of eICU, with the columns of input_stays.

  - name: stg_eicu__measurements
    description: The measurements of eICU, with the columns of input_measurements.

  - name: stg_eicu__labels
    description: The labels of eICU, with the columns of input_labels.
