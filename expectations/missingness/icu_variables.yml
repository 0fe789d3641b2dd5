table: marts.icu_variables
expectations:
  - id: statistics_from_training
    description: Each variable's mean and standard deviation come from the training stays alone.
    category: conformance
    threshold: 0.000001
    person_level: false
    query: |
      with training as (
          select variable, avg(value) as mean, stddev_pop(value) as sd, max(value) - min(value) as value_range
          from marts.icu_observations
          where stay_id in (select stay_id from marts.icu_stays where split = 'train')
          group by variable
      )
      select variable
      from marts.icu_variables as used
      left join training using (variable)
      where is_model_input and not coalesce(
          abs(used.mean - training.mean) + abs(used.sd - training.sd) <= {{ threshold }} * (value_range + abs(training.mean)),
          used.mean is null and training.mean is null
      )
    detail: select variable from offending order by variable

  - id: variables_without_range
    description: Each input has a plausible range. The others are used as they come, until `source.variables` gives one.
    category: plausibility
    severity: info
    person_level: false
    query: |
      select variable from marts.icu_variables where is_model_input and not is_categorical and low is null and high is null
    detail: |
      select variable from marts.icu_variable_sites
      where variable in (select variable from offending)
      group by variable
      having sum(stays_observed) > {{ small_count }}
      order by variable

  - id: unused_variable_rules
    description: Each name in `source.variables` is the name of a variable in the source.
    category: conformance
    severity: warning
    person_level: false
    query: |
      select distinct name from input.input_variable_rules
      where lower(trim(name)) not in (select rule_key from intermediate.int_icu_variable_names where rule_key is not null)
    total: select count(distinct name) from input.input_variable_rules
    detail: select name from offending order by name
