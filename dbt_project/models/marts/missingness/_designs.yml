models:
  - name: icu_design
    description: >-
      One row, with the design that the study uses.
    columns:
      - name: design
        data_type: string
        description: holdout, cross_validation, by_date or leave_one_site_out.
      - name: test_from
        data_type: date
        description: The first admission date of the test stays, in a split by date.
      - name: folds
        data_type: int
        description: The number of folds, or 0.

  - name: icu_splits
    description: >-
      One row per split and stay in it. Each fold is standardised by its own training stays.
    columns:
      - name: split
        data_type: string
        description: train or test, as in icu_stays; or a part of a fold, such as train_2 and test_2.
      - name: fold
        data_type: int
        description: The fold, from 1. 0 for train and test.
      - name: role
        data_type: string
        description: train or test.
      - name: stay_id
        data_type: string
        description: The stay.

  - name: icu_task_stays
    description: >-
      One row per task and stay that begins within the task's input hours, with or without a label.
    columns:
      - name: task
        data_type: string
        description: The task, as in icu_tasks.
      - name: kind
        data_type: string
        description: As in icu_tasks.
      - name: stay_id
        data_type: string
        description: The stay.
      - name: last_hour
        data_type: int
        description: The last hour that a model may read.
      - name: is_complete
        data_type: boolean
        description: Whether the stay lasts until the end of the task's input hours.

  - name: icu_examples
    description: >-
      One row per labelled prediction that is trained on or scored.
    columns:
      - name: task
        data_type: string
        description: The task, as in icu_tasks.
      - name: stay_id
        data_type: string
        description: The stay.
      - name: hour
        data_type: int
        description: The prediction is made after this hour.
      - name: label
        data_type: int
        description: 1 or 0.

  - name: icu_training_scenarios
    description: >-
      One row per thinned version of the training stays, for the model robust_gru.
    columns:
      - name: scenario
        data_type: string
        description: Its name in icu_scenario_inputs, such as training_0.4.
      - name: rate
        data_type: &double "{{ 'float8' if target.type == 'postgres' else 'double' }}"
        description: The probability that an observation is dropped.

  - name: icu_scenario_observations
    description: >-
      The inputs of external models: one row per task, scenario, labelled stay, hour and observed variable, up to the
      stay's last prediction. Filter on task and scenario.
    columns:
      - name: task
        data_type: string
        description: The task, as in icu_tasks.
      - name: scenario
        data_type: string
        description: As in icu_scenarios, or repeated or complete, which add observations.
      - name: stay_id
        data_type: string
        description: The stay.
      - name: hour
        data_type: int
        description: Whole hours from ICU admission, counted from 0.
      - name: variable
        data_type: string
        description: As in icu_variables.
      - name: value
        data_type: *double
        description: The hour's value in the variable's unit. Null for a test without a numeric result.

  - name: icu_type_ranks
    description: One row per ICU type of the training stays. XGBoost has a feature for each of the first five.
    columns:
      - name: icu_type
        data_type: string
        description: As in icu_stays.
      - name: icu_type_rank
        data_type: bigint
        description: From 1, for the most frequent.
