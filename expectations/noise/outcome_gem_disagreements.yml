table: marts.outcome_gem_disagreements
expectations:
  - id: outcome_halves_agree
    description: The outcome list's ICD-9 and ICD-10 halves map onto each other under the GEM.
    category: plausibility
    severity: info
    person_level: false
    query: |
      select * from marts.outcome_gem_disagreements
    total: select count(*) from marts.gem_mappings
    detail: |
      select case listed_in
          when 'ICD9CM' then concat(icd9_code, ' is listed but not ', icd10_code)
          else concat(icd10_code, ' is listed but not ', icd9_code)
      end
      from offending
      order by listed_in, icd9_code, icd10_code
