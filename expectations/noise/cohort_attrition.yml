table: marts.cohort_attrition
expectations:
  - id: cohort_size
    description: The cohort has more than {{ threshold | int }} cases and more than {{ threshold | int }} controls.
    category: completeness
    threshold: 20
    person_level: false
    query: |
      select * from marts.cohort_attrition where least(cases, controls) <= {{ threshold }}
    detail: |
      select concat(
          'the cohort is ', case when least(cases, controls) = 0 then 'empty' else 'too small to model' end,
          ' because ', case when least(cases, controls) = 0 then 'no ' else 'too few ' end,
          case when cases <= controls then 'cases' else 'controls' end,
          ' are left at step ', step, ', "', description, '"',
          case
              when step_id = 'source' and cases = 0 and controls > 0 then '; no diagnosis has a code of `cohort.outcome`'
              when step_id = 'age' then '; see `cohort.min_age`'
              when step_id = 'has_record' then '; see `cohort.start_date`'
              when step_id = 'history' and {{ history == 'before_index' }}
                  then '; for single-visit data, set `cohort.history: through_index`'
              else ''
          end
      )
      from offending
      order by sign(least(cases, controls)), step
      limit 1

  - id: cases_without_history
    description: At most {{ threshold | percent }} of cases are left out for having no history.
    category: completeness
    severity: warning
    threshold: 0.5
    person_level: false
    query: |
      select kept.* from marts.cohort_attrition as kept
      inner join marts.cohort_attrition as previous on kept.step = previous.step + 1
      where kept.step_id = 'history' and kept.cases < (1 - {{ threshold }}) * previous.cases

  - id: unmatched_cases
    description: At most {{ threshold | percent }} of eligible cases are left without a matched control.
    category: completeness
    severity: warning
    threshold: 0.1
    person_level: false
    query: |
      select kept.* from marts.cohort_attrition as kept
      inner join marts.cohort_attrition as previous on kept.step = previous.step + 1
      where kept.step_id = 'matched' and kept.cases < (1 - {{ threshold }}) * previous.cases

  - id: lost_to_shared_lookback
    description: At most {{ threshold | percent }} of matched cases are left out for having no history in their set's look-back.
    category: completeness
    severity: warning
    threshold: 0.25
    person_level: false
    query: |
      select kept.* from marts.cohort_attrition as kept
      inner join marts.cohort_attrition as previous on kept.step = previous.step + 1
      where kept.step_id = 'window_history' and kept.cases < (1 - {{ threshold }}) * previous.cases
    detail: select 'records are sparse; if the source has no observation periods, add them'

  - id: too_few_controls
    description: The cohort has the controls that `cohort.control_ratio` asks for. The threshold is the share that may be missing.
    category: completeness
    severity: warning
    person_level: false
    query: |
      select * from marts.cohort_attrition
      where step = (select max(step) from marts.cohort_attrition)
          and controls < (1 - {{ threshold }}) * {{ control_ratio }} * cases
