sources:
  - name: littlefox_raw_nhds
    config: {enabled: "{{ (var('littlefox_noise_source') == 'nhds') | as_bool }}"}
    description: The CDC's National Hospital Discharge Survey of 2010.
    schema: "{{ var('littlefox_schema_prefix', '') }}raw"
    tables:
      - name: nhds_discharges
        description: One row per line of the fixed-width file.

models:
  - name: stg_nhds__people
    description: One row per discharge, which stands for a person. Its id is its line number.
  - name: stg_nhds__diagnoses
    description: One row per diagnosis of a discharge, dated the first of its month.
  - name: stg_nhds__visits
    description: Empty. A discharge is the only visit, and its diagnoses carry its date.
  - name: stg_nhds__observation_periods
    description: Empty. The survey is cross-sectional.
