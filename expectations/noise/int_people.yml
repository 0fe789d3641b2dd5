table: intermediate.int_people
expectations:
  - id: unknown_sex
    description: At most {{ threshold | percent }} of people are of unknown sex.
    category: completeness
    severity: warning
    threshold: 0.01
    type: expect_column_values_to_be_in_set
    kwargs: {column: sex, value_set: [F, M]}

  - id: records_after_death
    description: Nobody has a record more than {{ threshold | int }} days after their death.
    category: plausibility
    severity: warning
    threshold: 60
    query: |
      select person_id, death_date, last_record from intermediate.int_person_records
      where last_record > death_date + {{ threshold | int }}
