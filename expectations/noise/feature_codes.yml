table: marts.feature_codes
expectations:
  - id: no_outcome_in_features
    description: No outcome code is among the codes behind the features.
    category: conformance
    person_level: false
    query: |
      select distinct features.*
      from marts.feature_codes as features
      inner join marts.outcome_codes as outcomes on features.code_system = outcomes.code_system
      where features.code = outcomes.code
          or (outcomes.is_prefix and substr(features.code, 1, length(outcomes.code)) = outcomes.code)
    detail: select distinct block_id from offending order by block_id
