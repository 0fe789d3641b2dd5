models:
  - name: icu_stays
    description: One row per stay in the study.
    columns:
      - name: stay_id
        data_type: string
        description: The stay.
      - name: person_id
        data_type: string
        description: The patient, where the source names one.
      - name: site
        data_type: string
        description: The hospital or data set.
      - name: split
        data_type: string
        description: train or test. In a design with folds every stay is train, and icu_splits has the folds.
      - name: age
        data_type: &double "{{ 'float8' if target.type == 'postgres' else 'double' }}"
        description: Years at admission.
      - name: sex
        data_type: string
        description: F, M or U (unknown).
      - name: age_group
        data_type: string
        description: "≤35, 35-45, 45-55, 55-65, 65-75, >75 or unknown. A group includes its upper age."
      - name: icu_type
        data_type: string
        description: The kind of unit in lower case, or unknown.
      - name: height
        data_type: *double
        description: Centimetres.
      - name: prior_hours
        data_type: *double
        description: Hours in hospital before ICU admission.
      - name: length_of_stay
        data_type: *double
        description: Days from ICU admission to leaving hospital.
      - name: first_hour
        data_type: int
        description: The stay's first hour in icu_hourly.
      - name: hours
        data_type: int
        description: Its number of rows in icu_hourly.
      - name: draw
        data_type: bigint
        description: A seeded number to shuffle by. A patient's stays share it.

  - name: icu_attrition
    description: One row per step and site, with the stays left after that step.
    columns:
      - name: step
        data_type: int
        description: The order of the steps.
      - name: description
        data_type: string
        description: What a stay needs to pass the step.
      - name: site
        data_type: string
        description: The site.
      - name: stays
        data_type: bigint
        description: Stays left.

  - name: icu_tasks
    description: One row per task that has labels.
    columns:
      - name: task
        data_type: string
        description: The task's name in lower case.
      - name: kind
        data_type: string
        description: >-
          stay (a label per stay), hourly (a label per hour) or landmark (a label per stay, from its first hours).
      - name: input_hours
        data_type: int
        description: Models see only the hours below this. Null in an hourly task, and with `window_hours` set to all.
      - name: by_default
        data_type: boolean
        description: Whether a study that lists no `tasks` runs it.

  - name: icu_labels
    description: One row per stay and whole-stay or landmark task. A stay whose outcome is unknown has no row.
    columns:
      - name: stay_id
        data_type: string
        description: The stay.
      - name: task
        data_type: string
        description: The task, as in icu_tasks.
      - name: label
        data_type: int
        description: 1 or 0.

  - name: icu_hourly_labels
    description: One row per stay, labelled hour and hourly task.
    columns:
      - name: stay_id
        data_type: string
        description: The stay.
      - name: hour
        data_type: int
        description: Whole hours from ICU admission, counted from 0.
      - name: task
        data_type: string
        description: The task, as in icu_tasks.
      - name: label
        data_type: int
        description: 1 if any label in the hour is 1, otherwise 0.

  - name: icu_length_of_stay
    description: One row per site, split and length of stay in hospital.
    columns:
      - name: site
        data_type: string
        description: The site.
      - name: split
        data_type: string
        description: As in `icu_stays`.
      - name: days
        data_type: int
        description: Days from ICU admission to leaving hospital, rounded up. Null is unknown.
      - name: stays
        data_type: bigint
        description: Stays of that length.
      - name: deaths
        data_type: bigint
        description: Those whose `mortality` label is 1.

  - name: icu_rejected_rows
    description: One row per input row that is not used.
    columns:
      - name: input_table
        data_type: string
        description: stays, measurements or labels.
      - name: source_file
        data_type: string
        description: The file that the row came from. For PhysioNet it is the set.
      - name: source_row
        data_type: bigint
        description: Its line. For PhysioNet it is the line in the stay's own file.
      - name: stay_id
        data_type: string
        description: The stay that the row names.
      - name: reason
        data_type: string
        description: Why it is not used.
      - name: reason_id
        data_type: string
        description: The identifier of the reason, as in the seed icu_reject_reasons.

  - name: icu_row_counts
    description: One row per input table. Rows in equal rows kept plus rows rejected.
    columns:
      - name: input_table
        data_type: string
        description: stays, measurements or labels.
      - name: rows_in
        data_type: bigint
        description: Rows in the input layer.
      - name: rows_kept
        data_type: bigint
        description: Usable rows, those of stays that icu_attrition leaves out included.
      - name: rows_rejected
        data_type: bigint
        description: Rows in icu_rejected_rows.
