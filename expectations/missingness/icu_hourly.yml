table: marts.icu_hourly
expectations:
  - id: indicators_agree
    description: An indicator is 1 exactly where its variable has a value, or a result that is no number.
    category: conformance
    query: |
      select stay_id, hour
      from marts.icu_hourly as hourly
      left join (
          select stay_id, hour, count(*) as result_count from marts.icu_observations
          where value is null
          group by stay_id, hour
      ) as without_value using (stay_id, hour)
      where coalesce(without_value.result_count, 0) <> (
      {% for variable in variables %}
          {{ '+' if not loop.first }} case when hourly.{{ variable }} is null then {{ variable }}_observed else 1 - {{ variable }}_observed end
          {{ ') + (0' if loop.index % 30 == 0 }}
      {% endfor %}
      )

  - id: every_hour_present
    description: Each stay has one row for each of its hours, whether or not anything was measured.
    category: completeness
    query: |
      select stay_id
      from marts.icu_stays as stays
      full outer join (
          select stay_id, count(*) as hours, min(hour) as first_hour, sum(hour) as sum_of_hours
          from marts.icu_hourly
          group by stay_id
      ) as actual using (stay_id)
      where actual.hours is distinct from stays.hours
          or actual.first_hour <> stays.first_hour
          or 2 * actual.sum_of_hours <> stays.hours * (2 * stays.first_hour + stays.hours - 1)
    total: select count(*) from marts.icu_stays
