table: marts.icu_rejected_rows
expectations:
  - id: duplicate_stays
    description: Each stay is listed once.
    category: conformance
    severity: warning
    query: |
      select * from marts.icu_rejected_rows
      where input_table = 'stays' and reason_id in ('duplicate_row', 'conflicting_stay_rows')
    total: &stays select rows_in from marts.icu_row_counts where input_table = 'stays'
    detail: &reasons select distinct concat(input_table, ' (', reason, ')') as cause from offending order by cause

  - id: unusable_stays
    description: Each stay has an id, a site and a possible length.
    category: completeness
    severity: warning
    query: |
      select * from marts.icu_rejected_rows
      where input_table = 'stays' and reason_id not in ('duplicate_row', 'conflicting_stay_rows')
    total: *stays
    detail: *reasons

  - id: orphans
    description: Each measurement and label belongs to a listed stay.
    category: conformance
    severity: warning
    query: |
      select * from marts.icu_rejected_rows where reason_id = 'unknown_stay'
    total: &records select sum(rows_in) from marts.icu_row_counts where input_table <> 'stays'
    detail: *reasons

  - id: unreadable_records
    description: Each measurement and label has a name, a readable time and one readable value.
    category: conformance
    severity: warning
    query: |
      select * from marts.icu_rejected_rows
      where input_table <> 'stays'
          and reason_id in (
              'missing_variable', 'missing_task', 'invalid_time', 'invalid_value', 'invalid_label', 'conflicting_labels'
          )
    total: *records
    detail: *reasons

  - id: duplicate_measurements
    description: Each measurement is listed once. A copy is not counted.
    category: conformance
    severity: warning
    query: |
      select * from marts.icu_rejected_rows where input_table = 'measurements' and reason_id = 'duplicate_row'
    total: select rows_in from marts.icu_row_counts where input_table = 'measurements'

  - id: records_outside_stay
    description: At most {{ threshold | percent }} of measurements and labels are timed outside their stay, as a wrong unit of time would leave them.
    category: plausibility
    threshold: 0.5
    query: |
      select * from marts.icu_rejected_rows where reason_id in ('before_stay', 'after_stay')
    total: *records
    detail: *reasons

  - id: implausible_values
    description: Each value is within its variable's plausible range. The others count as not observed.
    category: plausibility
    severity: warning
    query: |
      select * from marts.icu_rejected_rows where reason_id = 'implausible_value'
    total: select rows_in from marts.icu_row_counts where input_table = 'measurements'
    detail: |
      select variable from marts.icu_variable_sites
      group by variable
      having sum(implausible) > {{ small_count }}
      order by variable
