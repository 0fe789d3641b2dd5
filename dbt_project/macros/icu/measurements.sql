{#- Each row of `results`, which has the columns of int_icu_results, with its hour, converted value and reason_id. -#}
{% macro select_measurements(results) -%}
    select
        stay_id,
        stay_number,
        elapsed,
        hour,
        name,
        position,
        value,
        value_text,
        source_file,
        source_row,
        case
            when is_outside_stay then 'outside_stays'
            when stay_number is null then 'unknown_stay'
            when site_number is null then 'missing_variable'
            when position is null then 'excluded_variable'
            {{ littlefox.check_stay_time('elapsed', 'converted') }}
            when value_text is null and not coalesce(abs(source_value) < 1e15, false) then 'invalid_value'
            when value < entry_low or value > high then 'implausible_value'
        end as reason_id
    from (
        select
            results.stay_id,
            results.elapsed,
            results.name,
            results.value as source_value,
            results.value_text,
            results.is_outside_stay,
            results.source_file,
            results.source_row,
            stays.stay_number,
            stays.first_hour,
            stays.last_hour,
            series.site_number,
            series.position,
            series.entry_low,
            series.high,
            {{ littlefox.compute_stay_hour('results.elapsed', 'stays') }} as hour,
            case
                when series.is_categorical then categories.code
                else {{ littlefox.convert_value('results.value', 'series') }}
            end as value
        from {{ results }} as results
        left join {{ ref('littlefox', 'int_icu_stays') }} as stays on results.stay_id = stays.stay_id
        left join {{ ref('littlefox', 'int_icu_series') }} as series
            on stays.site_number = series.site_number and results.name = series.name and results.unit = series.unit
        left join {{ ref('littlefox', 'int_icu_categories') }} as categories
            on
                series.position = categories.position
                and case when series.is_categorical then coalesce(results.value_text, cast(results.value as {{ littlefox.type_string() }})) end
                = categories.category
    ) as converted
{%- endmacro %}

{#- One row per stay, hour and variable, from the rows of `measurements` that are not rejected. -#}
{% macro aggregate_hours(measurements) -%}
    select
        totals.stay_number,
        totals.hour,
        totals.position,
        totals.measurement_count,
        case
            when variables.hourly = 'sum' and variables.low = 0 and totals.total < 0 then null
            when totals.value_count = 1 or variables.hourly = 'max' then totals.max_value
            when variables.hourly = 'sum' then cast(totals.total as {{ littlefox.type_double() }})
            else cast(totals.total as {{ littlefox.type_double() }}) / totals.value_count
        end as value
    from (
        select
            stay_number,
            hour,
            position,
            cast(count(*) as int) as measurement_count,
            count(value) as value_count,
            max(value) as max_value,
            sum(cast(value as decimal(30, 12))) as total
        from {{ measurements }}
        where reason_id is null
        group by stay_number, hour, position
    ) as totals
    inner join (
        select position, hourly, min(low) as low
        from {{ ref('littlefox', 'int_icu_variable_names') }}
        group by position, hourly
    ) as variables on totals.position = variables.position
{%- endmacro %}
