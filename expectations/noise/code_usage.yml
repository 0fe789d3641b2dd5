# A row of this table stands for `records` diagnoses, so the checks count those.
table: marts.code_usage
expectations:
  - id: no_icd_code
    description: At most {{ threshold | percent }} of diagnoses have no ICD code, and so give no block.
    category: completeness
    severity: warning
    threshold: 0.01
    weight: records
    query: |
      select * from marts.code_usage where mapping = 'not_icd'
    # Drugs, procedures and labs in a block must not dilute the share.
    total: &diagnoses select sum(records) from marts.code_usage where is_diagnosis or mapping <> 'listed'
    detail: &by_year |
      select concat(
          year,
          replace(concat(' (', cast(100e0 * found.records / given.records as decimal(4, 1)), '%)'), '(0.0', '(under 0.1')
      )
      from (select year, sum(records) as records from offending group by year) as found
      inner join (
          select year, sum(records) as records from marts.code_usage where is_diagnosis or mapping <> 'listed' group by year
      ) as given using (year)
      where found.records > {{ small_count }}
      order by year

  - id: outcome_could_be_missed
    description: At most {{ threshold | percent }} of diagnoses are out of the outcome list's reach, having no ICD code.
    category: completeness
    threshold: 0.25
    weight: records
    query: |
      select * from marts.code_usage
      where mapping in ('not_icd', 'listed') and is_diagnosis and not has_outcome_system
    total: select sum(records) from marts.code_usage where is_diagnosis
    detail: >
      select distinct 'an outcome recorded only in another system, such as SNOMED, would make a control; add its concept
      ids to `cohort.outcome`' from offending

  - id: outcome_missing_in_one_system
    description: The outcome list covers each ICD system in which the data records the outcome.
    category: completeness
    weight: records
    query: |
      select * from marts.code_usage
      where code_system not in (select code_system from marts.code_usage where is_outcome)
          and code_system not in (select code_system from marts.outcome_codes)
          and concat(code_system, code) in (
              select case listed_in when 'ICD9CM' then concat('ICD10CM', icd10_code) else concat('ICD9CM', icd9_code) end
              from marts.outcome_gem_disagreements
          )
    detail: >
      select distinct concat('no ', code_system, ' record is on the list, though the GEM maps some to codes that are; add
      them to `cohort.outcome` from marts.outcome_gem_disagreements') from offending

  - id: unconfirmed_diagnoses
    description: At most {{ threshold | percent }} of diagnoses are left out as suspected, ruled out or a relative's.
    category: completeness
    severity: warning
    threshold: 0.05
    weight: records
    query: |
      select * from marts.code_usage where status <> 'recorded' and is_diagnosis
    total: *diagnoses
    detail: *by_year

  - id: unknown_codes
    description: At most {{ threshold | percent }} of diagnoses have a code that does not exist in its ICD system.
    category: conformance
    threshold: 0.05
    weight: records
    query: |
      select * from marts.code_usage where mapping = 'unknown'
    total: *diagnoses
    detail: *by_year

  - id: unmapped_codes
    description: At most {{ threshold | percent }} of diagnoses have an ICD code that gives no block.
    category: completeness
    severity: warning
    threshold: 0.01
    weight: records
    query: |
      select * from marts.code_usage where mapping in ('no_map', 'unknown')
    total: *diagnoses
    detail: *by_year

  - id: ambiguous_codes
    description: At most {{ threshold | percent }} of diagnoses fit both ICD systems, so that their date decided.
    category: conformance
    severity: warning
    threshold: 0.01
    weight: records
    query: |
      select * from marts.code_usage where decided_by = 'date'
    total: *diagnoses
    detail: *by_year

  - id: fanned_out_codes
    description: At most {{ threshold | percent }} of diagnoses have an ICD-9 code that the GEM maps to several blocks.
    category: conformance
    severity: info
    threshold: 0.01
    weight: records
    query: |
      select * from marts.code_usage where blocks > 1 and mapping in ('gem', 'gem_children')
    total: *diagnoses
    detail: *by_year
