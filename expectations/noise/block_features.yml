table: marts.block_features
expectations:
  - id: no_later_record_in_features
    description: Every feature comes from its person's history, and none from a later record.
    category: conformance
    query: |
      select features.*, cohort.index_date
      from marts.block_features as features
      left join marts.cohort as cohort on features.member_id = cohort.member_id
      where not coalesce(
          features.first_date >= cohort.history_start
          and features.last_date <= cohort.index_date - {{ gap_days + (history == 'before_index') }},
          false
      )
