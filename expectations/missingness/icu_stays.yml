table: marts.icu_stays
expectations:
  - id: splits_are_known
    description: Each stay is for training or for testing.
    category: conformance
    type: expect_column_values_to_be_in_set
    kwargs: {column: split, value_set: [train, test]}

  - id: one_split_each
    description: No stay or person is in both splits.
    category: conformance
    query: |
      select * from marts.icu_stays
      where coalesce(nullif(person_id, ''), stay_id) in (
          select coalesce(nullif(person_id, ''), stay_id) from marts.icu_stays
          group by coalesce(nullif(person_id, ''), stay_id)
          having min(split) <> max(split)
      )

  - id: stays_without_measurements
    description: At most {{ threshold | percent }} of stays have no usable measurement, as ids that differ between files would leave them.
    category: completeness
    threshold: 0.2
    query: |
      select stay_id, site from intermediate.int_icu_stays as stays
      where is_at_study_site and not exists (
          select 1 from intermediate.int_icu_coverage as measured where measured.stay_id = stays.stay_id
      )
    total: select count(*) from intermediate.int_icu_stays where is_at_study_site

  - id: unknown_age
    description: At most {{ threshold | percent }} of stays have no age, or an impossible one.
    category: completeness
    severity: warning
    threshold: 0.01
    type: expect_column_values_to_not_be_null
    kwargs: {column: age}
    withhold_count: true

  - id: unknown_sex
    description: At most {{ threshold | percent }} of stays are of unknown sex.
    category: completeness
    severity: warning
    threshold: 0.01
    type: expect_column_values_to_be_in_set
    kwargs: {column: sex, value_set: [F, M]}
