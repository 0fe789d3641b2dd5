table: marts.icu_row_counts
expectations:
  - id: rows_add_up
    description: In each input table, rows in equal rows kept plus rows rejected.
    category: conformance
    person_level: false
    query: |
      select * from marts.icu_row_counts where rows_in <> rows_kept + rows_rejected
    detail: select input_table from offending order by input_table

  - id: rows_lost
    description: No input table loses more than {{ threshold | percent }} of its rows, apart from duplicates, excluded variables and times outside the stay.
    category: completeness
    threshold: 0.05
    person_level: false
    query: |
      select counts.input_table, count(*) as rows_lost, counts.rows_in
      from marts.icu_row_counts as counts
      inner join marts.icu_rejected_rows as rejected on counts.input_table = rejected.input_table
      where rejected.reason_id not in ('duplicate_row', 'before_stay', 'after_stay', 'excluded_variable', 'outside_stays')
      group by counts.input_table, counts.rows_in
      having count(*) > {{ threshold }} * counts.rows_in
    detail: |
      select concat(input_table, ' (', reason, ')') from marts.icu_rejected_rows
      where input_table in (select input_table from offending)
      group by input_table, reason
      order by input_table, reason
