table: marts.outcome_codes
expectations:
  # ICD lists routinely hold codes that a source never uses. An unused concept is more often the wrong id.
  - id: unmatched_outcome_concepts
    description: Each concept or non-ICD code in the user's outcome list matches a record.
    category: completeness
    severity: warning
    person_level: false
    query: |
      select entry_number, min(code) as code
      from intermediate.int_code_list_entries
      where list_name = 'outcome_codes' and entry_number >= 0 and not is_excluded
          and code_system not in ('ICD9CM', 'ICD10CM')
          and entry_number not in (select entry_number from intermediate.int_code_matches where list_name = 'outcome_codes')
      group by entry_number
    total: select count(distinct entry_number) from intermediate.int_code_list_entries where list_name = 'outcome_codes'
    detail: select concat(code, ' matches no record') from offending order by entry_number
