models:
  - name: cohort
    description: One row per member of the classifiers' case-control cohort. In the matched design a person can be several members.
    columns: &member_columns
      - {name: person_id, data_type: string, description: The person's id in the source.}
      - {name: is_case, data_type: boolean, description: Whether they have the outcome on the index date.}
      - {name: index_date, data_type: date, description: "A case's first outcome code. For a control, their case's date, or their last visit in the paper's design and in single-visit data."}
      - {name: age, data_type: int, description: Index year minus birth year.}
      - {name: sex, data_type: string, description: "F, M or U for unknown."}
      - {name: split, data_type: string, description: "`train` or `test`, the same for all rows of a person."}
      - {name: match_id, data_type: string, description: The person id of the matched set's case. Null where there are no sets.}
      - {name: history_start, data_type: date, description: The first day whose diagnoses are features.}
      - {name: history_end, data_type: date, description: The last such day.}
      - &member_id {name: member_id, data_type: string, description: The member's key in the other marts of this build.}
      - {name: visit_count, data_type: int, description: The dates with a visit or a diagnosis from history_start to history_end.}
      - {name: is_single_visit, data_type: boolean, description: Whether the data is single-visit. It is the same in every row.}

  - name: finding_cohort
    description: One row per member of the findings' sample, which has more controls than cohort. In the paper's design they are equal.
    columns: *member_columns

  - name: finding_block_counts
    description: One row per block, with the distinct people of finding_cohort who have it.
    columns:
      - {name: block_id, data_type: string, description: "The block, such as `A00-A09`."}
      - {name: position, data_type: int, description: As in code_blocks.}
      - {name: cases, data_type: bigint, description: People who have it as cases.}
      - {name: controls, data_type: bigint, description: People who have it as controls.}

  - name: cohort_attrition
    description: One row per step of the cohort's selection, with those who remain after it.
    columns:
      - {name: step, data_type: int, description: "The step's index, from 1."}
      - {name: description, data_type: string, description: Who remains.}
      - {name: cases, data_type: bigint, description: People with an outcome code.}
      - {name: controls, data_type: bigint, description: "People with none. From `matched` on, members who are controls."}
      - {name: step_id, data_type: string, description: "`source`, `has_record`, `confirmed`, `age`, `observed`, `history`, `matched` or `sampled`, `window_history`."}

  - name: baseline
    description: One row per characteristic of the cohort, cases against controls.
    columns:
      - {name: characteristic, data_type: string, description: What is compared.}
      - {name: kind, data_type: string, description: "`mean` or `share`."}
      - {name: cases, data_type: &double "{{ 'float8' if target.type == 'postgres' else 'double' }}", description: The mean or share among cases.}
      - {name: controls, data_type: *double, description: The same among controls.}
      - {name: cases_n, data_type: bigint, description: "The cases behind a mean, or those who have the trait of a share."}
      - {name: controls_n, data_type: bigint, description: The same among controls.}
      - {name: standardised_difference, data_type: *double, description: The difference over the root of the two groups' mean variance.}

  - name: block_features
    description: One row per block that a member has in their history.
    columns:
      - {name: person_id, data_type: string, description: The person's id in the source.}
      - name: block_id
        data_type: string
        description: The ICD-10-CM block, such as `A00-A09`.
      - {name: first_date, data_type: date, description: The first record of the block in the history.}
      - {name: last_date, data_type: date, description: The last.}
      - *member_id

  - name: block_counts
    description: One row per block, with the members who have it.
    columns:
      - {name: block_id, data_type: string, description: "The ICD-10-CM block, such as `A00-A09`."}
      - {name: position, data_type: int, description: As in code_blocks.}
      - {name: cases, data_type: bigint, description: Cases who have it.}
      - {name: controls, data_type: bigint, description: Controls who have it.}

  - name: rejected_rows
    description: One row per input row that is not used.
    columns:
      - {name: input_table, data_type: string, description: "people, diagnoses, visits or observation_periods."}
      - &source_file {name: source_file, data_type: string, description: "The file that the row came from, where known."}
      - &source_row {name: source_row, data_type: bigint, description: "Its line in that file, where known."}
      - {name: reason, data_type: string, description: Why it is not used.}

  - name: row_counts
    description: One row per input table. Rows in equal rows kept plus rows rejected.
    columns:
      - {name: input_table, data_type: string, description: As in rejected_rows.}
      - {name: rows_in, data_type: bigint, description: Rows in the input table.}
      - {name: rows_kept, data_type: bigint, description: Rows used.}
      - {name: rows_rejected, data_type: bigint, description: Rows in rejected_rows.}
      - {name: rows_duplicate, data_type: bigint, description: Those of them that repeat a kept row.}

  - name: demo_planted_effects
    description: One row per risk factor planted in the synthetic demo.
    columns:
      - {name: block_id, data_type: string, description: "The ICD-10-CM block, such as `A00-A09`."}
      - {name: odds_ratio, data_type: *double, description: Its true odds ratio.}
