sources:
  - name: littlefox_raw_meds
    config: {enabled: "{{ ('meds' in [var('littlefox_noise_source'), var('littlefox_missingness_source')]) | as_bool }}"}
    description: What `littlefox load` writes from MEDS.
    schema: raw
    tables:
      - name: meds_data
        description: One row per event.
      - name: meds_codes
        description: One row per code and parent code.
      - name: meds_subject_splits
        description: One row per subject.

models:
  - name: stg_meds__admissions
    description: One row per ICU stay in MEDS, with its descriptors and its outcome.

  - name: stg_meds__stays
    description: The stays of MEDS, with the columns of input_stays.

  - name: stg_meds__measurements
    description: The measurements of MEDS, with the columns of input_measurements.

  - name: stg_meds__labels
    description: The labels of MEDS, with the columns of input_labels.

  - name: stg_meds__people
    description: One row per subject.

  - name: stg_meds__diagnoses
    description: One row per event whose code, or a parent of it, is a diagnosis.

  - name: stg_meds__visits
    description: Empty. MEDS has no standard code for a visit, so the dates of the diagnoses are the visits.

  - name: stg_meds__observation_periods
    description: Empty. MEDS has no enrolment.
