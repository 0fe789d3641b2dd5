table: marts.icu_model_inputs
expectations:
  - id: inputs_are_standardised
    description: Over the training stays, each model input has mean 0 and variance 1, or is constant.
    category: conformance
    threshold: 0.001
    person_level: false
    query: |
      with moments as (
          select
          {% for variable in variables %}
              sum(inputs.{{ variable }}) as sum_{{ loop.index }},
              sum(inputs.{{ variable }} * inputs.{{ variable }}) as square_{{ loop.index }},
          {% endfor %}
              count(*) as hours
          from marts.icu_model_inputs as inputs
          where stay_id in (select stay_id from marts.icu_stays where split = 'train')
      ),
      counts as (
          select variable, count(value) as value_count from marts.icu_observations
          where stay_id in (select stay_id from marts.icu_stays where split = 'train')
          group by variable
      )
      select variable from marts.icu_variables left join counts using (variable) cross join moments
      where is_model_input and coalesce(value_count, 1) > 0 and not coalesce(case variable
      {% for variable in variables %}
          when '{{ variable }}' then abs(sum_{{ loop.index }} / value_count) + abs(square_{{ loop.index }} / value_count - sign(sd))
      {% endfor %}
      end <= {{ threshold }}, false)
    total: select count(*) from marts.icu_variables where is_model_input
    detail: select variable from offending order by variable
