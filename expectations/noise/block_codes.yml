table: marts.block_codes
expectations:
  - id: blocks_without_icd10
    description: Where the data has ICD-10 records, no block lists ICD-9 codes without ICD-10 codes.
    category: completeness
    severity: warning
    person_level: false
    query: |
      select distinct block_id from marts.block_codes
      where code_system = 'ICD9CM'
          and block_id not in (select block_id from marts.block_codes where code_system = 'ICD10CM')
          and exists (select 1 from marts.code_usage where code_system = 'ICD10CM')
    total: select count(*) from marts.code_blocks
    detail: select block_id from offending order by block_id
