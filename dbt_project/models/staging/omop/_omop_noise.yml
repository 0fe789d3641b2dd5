sources:
  - name: littlefox_raw_omop
    config: {enabled: "{{ (var('littlefox_noise_source') == 'omop') | as_bool }}"}
    description: The columns of an OMOP CDM that littlefox reads. A table that the source lacks is empty.
    schema: "{{ var('littlefox_schema_prefix', '') }}raw"
    tables:
      - name: omop_person
        description: One row per person.
      - name: omop_condition_occurrence
        description: One row per condition.
      - name: omop_observation
        description: One row per observation. Many ICD codes, such as those for history and status, are filed here.
      - name: omop_procedure_occurrence
        description: One row per procedure. Some ICD codes are filed here.
      - name: omop_measurement
        description: One row per measurement. Some ICD codes are filed here.
      - name: omop_drug_exposure
        description: One row per drug exposure. Some ICD codes are filed here.
      - name: omop_device_exposure
        description: One row per device exposure. Some ICD codes are filed here.
      - name: omop_visit_occurrence
        description: One row per visit.
      - name: omop_observation_period
        description: One row per span of time under observation.
      - name: omop_death
        description: One row per death.
      - name: omop_concept
        description: One row per concept.
      - name: omop_concept_ancestor
        description: One row per concept and ancestor.

models:
  - name: stg_omop__concepts
    description: One row per concept.
  - name: stg_omop__people
    description: One row per person.
  - name: stg_omop__diagnoses
    description: >
      One row per condition or observation, and per procedure, measurement, drug or device that has an ICD code or that
      a code list could name. Its code comes from the source concept where that resolves, and otherwise from the source value.
  - name: stg_omop__visits
    description: One row per visit.
  - name: stg_omop__observation_periods
    description: One row per span of time under observation.
