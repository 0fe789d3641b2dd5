models:
  - name: icu_scenarios
    description: One row per version of the data that models are scored on.
    columns:
      - name: scenario
        data_type: string
        description: observed (the data as it is), or a mechanism and rate such as by_value_0.1.
      - name: mechanism
        data_type: string
        description: none, random, by_age or by_value.
      - name: rate
        data_type: &double "{{ 'float8' if target.type == 'postgres' else 'double' }}"
        description: The share of the test stays' observations that the mechanism aims to drop.
      - name: observations
        data_type: bigint
        description: The test stays' observations of model inputs before thinning.
      - name: observations_dropped
        data_type: bigint
        description: Those dropped.

  - name: icu_scenario_inputs
    description: >-
      One row per scenario, split, stay and hour; a shift has the test stays only. Beside the columns of
      icu_model_inputs, each input has `hr__filled` (the last standardised value, 0 before the first) and `hr__since`
      (hours since it was measured, or since the hour before the record started).
    columns:
      - name: scenario
        description: The scenario, as in icu_scenarios. Filter on it.
      - name: split
        description: The split, as in icu_splits.
      - name: stay_id
        description: The stay.
      - name: hour
        description: Whole hours from ICU admission, counted from 0.

  - name: icu_stay_features
    description: >-
      One row per scenario and stay, summarising the window of whole-stay tasks. Columns start with value__ (from standardised
      values), mask__ (from indicators) or stay__ (descriptors). Built only for the models xgboost and ensemble.
    columns:
      - name: scenario
        description: The scenario, as in icu_scenarios. Filter on it.
      - name: split
        description: The split, as in icu_splits.
      - name: stay_id
        description: The stay.

  - name: icu_landmark_features
    description: >-
      One row per scenario and stay, summarising the hours before the landmark. Columns start with value__ (from
      standardised values), mask__ (from indicators) or stay__ (descriptors). Built only for the models xgboost and
      ensemble.
    columns:
      - name: scenario
        description: The scenario, as in icu_scenarios. Filter on it.
      - name: split
        description: The split, as in icu_splits.
      - name: stay_id
        description: The stay.

  - name: icu_hourly_features
    description: >-
      One row per scenario, stay and hour, made from that hour and earlier ones only. Columns start with value__ (from
      standardised values), mask__ (from indicators) or stay__ (descriptors). Built only for the models xgboost and
      ensemble.
    columns:
      - name: scenario
        description: The scenario, as in icu_scenarios. Filter on it.
      - name: split
        description: The split, as in icu_splits.
      - name: stay_id
        description: The stay.
      - name: hour
        description: Whole hours from ICU admission, counted from 0.
