models:
  - name: stg_models__people
    description: The host project's model that the var littlefox_people names.
  - name: stg_models__diagnoses
    description: The host project's model that the var littlefox_diagnoses names.
  - name: stg_models__visits
    description: The host project's model that the var littlefox_visits names, or no rows.
  - name: stg_models__observation_periods
    description: The host project's model that the var littlefox_observation_periods names, or no rows.
