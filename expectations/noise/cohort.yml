table: marts.cohort
expectations:
  - id: one_split_each
    description: No person is in both splits.
    category: conformance
    query: |
      select * from marts.cohort
      where person_id in (select person_id from marts.cohort group by person_id having min(split) <> max(split))

  - id: controls_are_outcome_free
    description: No control has evidence of the outcome on or before their index date.
    category: conformance
    query: |
      select members.* from (select * from marts.cohort union select * from marts.finding_cohort) as members
      inner join intermediate.int_person_records as people on members.person_id = people.person_id
      where not members.is_case and people.first_evidence <= members.index_date
    total: select count(*) from marts.finding_cohort

  - id: splits_have_both_classes
    description: The training and test splits each hold cases and controls.
    category: completeness
    person_level: false
    query: |
      select is_case, min(split) as only_split from marts.cohort
      group by is_case
      having min(split) = max(split)
    total: select 2
    detail: select distinct 'the cohort is too small for `cohort.test_share`' from offending

  - id: matched_sets_agree
    description: A matched set has one case, and controls of the same sex within {{ threshold | int }} years of their age.
    category: conformance
    threshold: 2
    query: |
      select members.* from marts.cohort as members
      left join marts.cohort as cases on members.match_id = cases.match_id and cases.is_case
      where members.match_id is not null and (
          cases.person_id is null
          or (members.is_case and members.person_id <> cases.person_id)
          or members.sex <> cases.sex
          or abs(members.age - cases.age) > {{ threshold }}
      )

  - id: implausible_ages
    description: Nobody is older than 120 at their index date.
    category: plausibility
    severity: warning
    type: expect_column_values_to_be_between
    kwargs: {column: age, min_value: 0, max_value: 120}
