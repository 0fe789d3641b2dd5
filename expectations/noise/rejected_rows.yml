table: marts.rejected_rows
expectations:
  - id: duplicate_people
    description: Each person is listed once.
    category: conformance
    severity: warning
    query: |
      select * from marts.rejected_rows
      where input_table = 'people' and reason in ('duplicate', 'same id with another birth year or sex')
    total: &people select rows_in from marts.row_counts where input_table = 'people'
    detail: &reasons select distinct concat(input_table, ' (', reason, ')') as found from offending order by found

  - id: unusable_people
    description: Each person has an id and a birth year.
    category: completeness
    severity: warning
    query: |
      select * from marts.rejected_rows
      where input_table = 'people' and reason not in ('duplicate', 'same id with another birth year or sex')
    total: *people
    detail: *reasons

  - id: orphans
    description: Each record belongs to a listed person.
    category: conformance
    severity: warning
    query: |
      select * from marts.rejected_rows where reason = 'person not in people, or rejected there'
    total: &records select sum(rows_in) from marts.row_counts where input_table <> 'people'
    detail: &tables select distinct input_table from offending order by input_table

  - id: unreadable_dates
    description: Each record has a readable date.
    category: conformance
    severity: warning
    query: |
      select * from marts.rejected_rows where reason = 'date missing or unreadable'
    total: *records
    detail: *tables

  - id: impossible_dates
    description: No record has a placeholder date or is dated before birth or in the future, and no period ends before it starts.
    category: plausibility
    severity: warning
    query: |
      select * from marts.rejected_rows
      where reason in ('placeholder or future date', 'dated before birth', 'ends before it starts')
    total: *records
    detail: *reasons

  - id: missing_codes
    description: Each diagnosis has a code.
    category: completeness
    severity: warning
    query: |
      select * from marts.rejected_rows where reason = 'no code'
    total: select rows_in from marts.row_counts where input_table = 'diagnoses'
