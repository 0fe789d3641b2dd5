table: marts.icu_labels
expectations:
  - id: labels_are_binary
    description: Each label is 0 or 1.
    category: conformance
    type: expect_column_values_to_be_in_set
    kwargs: {column: label, value_set: [0, 1]}

  - id: unlabelled_stays
    description: Each whole-stay task has a label for all but {{ threshold | percent }} of stays.
    category: completeness
    severity: warning
    threshold: 0.05
    person_level: false
    query: |
      select task, count(*) as labelled from marts.icu_labels
      where task in (select task from marts.icu_tasks where kind = 'stay' and {{ task_is_studied }})
      group by task
      having count(*) < (1 - {{ threshold }}) * (select count(*) from marts.icu_stays)
    total: select count(*) from marts.icu_tasks where kind = 'stay' and {{ task_is_studied }}
    detail: select task from offending where labelled > {{ small_count }} order by task
