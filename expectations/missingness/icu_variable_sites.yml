# Each check looks only at variables measured in enough stays to judge, and to name without pointing at anybody.
table: marts.icu_variable_sites
expectations:
  - id: variable_lost_at_site
    description: No site loses more than {{ threshold | percent }} of a model input as implausible, as it would by using another unit.
    category: plausibility
    threshold: 0.5
    person_level: false
    query: |
      select distinct variable from marts.icu_variable_sites
      where implausible > greatest({{ threshold }} * (implausible + hours_observed), 20, {{ small_count }})
          and variable in (select variable from marts.icu_variables where is_model_input)
    total: &variables select count(*) from marts.icu_variables
    detail: &names select variable from offending order by variable

  - id: scale_differs_between_sites
    description: A variable's 5th, 50th and 95th percentiles differ between sites by at most {{ threshold | round(2) }} times the narrower span from 5th to 95th.
    category: plausibility
    severity: warning
    threshold: 1
    person_level: false
    query: |
      select distinct variable
      from marts.icu_variable_sites as one
      inner join marts.icu_variable_sites as other using (variable)
      where one.site < other.site
          and least(one.stays_observed + one.implausible, other.stays_observed + other.implausible)
              > greatest(100, {{ small_count }})
          and greatest(abs(one.p05 - other.p05), abs(one.median - other.median), abs(one.p95 - other.p95))
              > {{ threshold }} * least(one.p95 - one.p05, other.p95 - other.p05)
    total: *variables
    detail: *names

  - id: rate_differs_between_sites
    description: No site measures a variable more than {{ threshold | round(2) }} times as often as another.
    category: plausibility
    severity: warning
    threshold: 3
    person_level: false
    query: |
      select distinct variable
      from marts.icu_variable_sites as often
      inner join marts.icu_variable_sites as seldom using (variable)
      where often.measuring_rate > {{ threshold }} * seldom.measuring_rate
          and often.stays_observed * least(1, seldom.stays / often.stays) > greatest(20, {{ small_count }})
    total: *variables
    detail: *names

  - id: results_without_number
    description: At each site, at most {{ threshold | percent }} of a variable's observed hours have no usable number or category. Those count as observed.
    category: completeness
    severity: warning
    threshold: 0.05
    person_level: false
    query: |
      select distinct variable from marts.icu_variable_sites
      where hours_without_value > {{ threshold }} * hours_observed and stays_observed > {{ small_count }}
    total: *variables
    detail: *names
