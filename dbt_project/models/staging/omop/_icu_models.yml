sources:
  - name: littlefox_raw_omop_icu
    config: {enabled: "{{ (var('littlefox_missingness_source') == 'omop') | as_bool }}"}
    description: What `littlefox load` writes for the missingness study from OMOP.
    schema: raw
    tables:
      - name: omop_person
        description: One row per line of `person`.
      - name: omop_visit_detail
        description: One row per line of `visit_detail`.
      - name: omop_measurement
        description: One row per line of `measurement`.
      - name: omop_visit_occurrence
        description: One row per line of `visit_occurrence`.
      - name: omop_death
        description: One row per line of `death`.
      - name: omop_concept
        description: One row per line of `concept`.

models:
  - name: stg_omop__admissions
    description: One row per ICU stay in OMOP, with its descriptors and its outcome.

  - name: stg_omop__stays
    description: The stays of OMOP, with the columns of input_stays.

  - name: stg_omop__measurements
    description: The measurements of OMOP, with the columns of input_measurements.

  - name: stg_omop__labels
    description: The labels of OMOP, with the columns of input_labels.
