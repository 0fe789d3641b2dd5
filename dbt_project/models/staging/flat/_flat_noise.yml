sources:
  - name: littlefox_raw_flat
    config: {enabled: "{{ (var('littlefox_noise_source') == 'flat') | as_bool }}"}
    description: A team's own flat files, as `littlefox load` typed them.
    schema: "{{ var('littlefox_schema_prefix', '') }}raw"
    tables:
      - name: flat_people
        description: One row per row of the people files.
      - name: flat_diagnoses
        description: One row per row of the diagnoses files.
      - name: flat_drugs
        description: One row per row of the drugs files, if the study's features use them.
      - name: flat_procedures
        description: One row per row of the procedures files, if the study's features use them.
      - name: flat_labs
        description: One row per row of the labs files, if the study's features use them.
      - name: flat_visits
        description: One row per row of the visits files, if there are any.
      - name: flat_observation_periods
        description: One row per row of the observation period files, if there are any.

models:
  - name: stg_flat__people
    description: One row per person.
  - name: stg_flat__diagnoses
    description: One row per recorded diagnosis, drug, procedure or lab test.
  - name: stg_flat__visits
    description: One row per visit.
  - name: stg_flat__observation_periods
    description: One row per span of time in which a person was under observation.
