table: marts.row_counts
expectations:
  - id: rows_add_up
    description: In each input table, rows in equal rows kept plus rows rejected.
    category: conformance
    person_level: false
    query: |
      select * from marts.row_counts where rows_in <> rows_kept + rows_rejected
    detail: select input_table from offending order by input_table
