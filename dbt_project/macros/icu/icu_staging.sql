{#- Names of sites, variables and tasks are compared without case or padding. -#}
{% macro normalize_key(text) %}nullif(lower(trim({{ text }})), ''){% endmacro %}

{#- 1 or 0 from the text of a label, else null. -#}
{% macro parse_label(text) -%}
    case
        when lower(trim({{ text }})) in ('1', '1.0', '1,0', 'true', 't', 'yes', 'y') then 1
        when lower(trim({{ text }})) in ('0', '0.0', '0,0', 'false', 'f', 'no', 'n') then 0
    end
{%- endmacro %}

{#- The rows of a flat table, with `elapsed` from the most precise time column that is filled. -#}
{% macro select_timed_rows(table_name) -%}
    select
        timed.*,
        coalesce(
            {{ littlefox.count_hours('admissions.admitted_at', 'timed.time') }}, timed.minutes / 60, timed.hours
        ) as elapsed
    from {{ source('littlefox_raw_icu', table_name) }} as timed
    left join (
        select stay_id, min(admitted_at) as admitted_at
        from {{ source('littlefox_raw_icu', 'flat_stays') }}
        group by stay_id
    ) as admissions on timed.stay_id = admissions.stay_id
{%- endmacro %}

{#- The labels of `short_stay`, and of `short_stay_paper`, which counts an unknown length_of_stay as short. -#}
{% macro select_short_stay_labels(stays) -%}
    select
        stays.stay_id,
        tasks.task,
        cast(null as {{ littlefox.type_double() }}) as elapsed,
        case when stays.length_of_stay > 3 then 0 else 1 end as label,
        stays.source_file,
        stays.source_row
    from {{ stays }} as stays
    cross join (values ('short_stay'), ('short_stay_paper')) as tasks (task)
    where stays.length_of_stay is not null or tasks.task = 'short_stay_paper'
{%- endmacro %}

{#- A truncated logistic variate with mean 0 and standard deviation near 1, from a uniform draw. -#}
{% macro draw_logistic(draw) %}(0.56e0 * ln((0.001e0 + {{ draw }}) / (1.001e0 - {{ draw }}))){% endmacro %}

{#- The labels `mortality`, `short_stay` and `short_stay_paper`. A stay whose `died` is null has no `mortality`. -#}
{% macro select_outcome_labels(stays) -%}
    select
        stay_id,
        'mortality' as task,
        cast(null as {{ littlefox.type_double() }}) as elapsed,
        case when died then 1 else 0 end as label,
        source_file,
        source_row
    from {{ stays }}
    where died is not null
    union all
    {{ littlefox.select_short_stay_labels(stays) }}
{%- endmacro %}

{#- Death in hospital. Where the end of the hospital stay is unknown, death within 30 days of leaving the ICU. -#}
{% macro is_hospital_death(died_at, hospital_discharged_at, icu_discharged_at) -%}
    coalesce(
        {{ died_at }} <= {{ hospital_discharged_at }},
        {{ littlefox.count_hours(icu_discharged_at, died_at) }} <= 720,
        false
    )
{%- endmacro %}

{#- Whole years from a birth to a time. The added 18 hours make a birthday count in any year of the leap cycle. -#}
{% macro count_years(born_at, time) %}floor(({{ littlefox.count_hours(born_at, time) }} + 18) / 8766){% endmacro %}

{#- The condition that joins a timed row of a person to the one ICU stay that contains it. -#}
{% macro is_during_stay(events, stays) -%}
    {{ events }}.person_id = {{ stays }}.person_id
    and {{ events }}.time >= {{ stays }}.admitted_at
    and coalesce({{ events }}.time <= {{ stays }}.discharged_at, true)
    and coalesce({{ events }}.time < {{ stays }}.next_admitted_at, true)
{%- endmacro %}

{#- What a MEDS code says about a person or a stay. Null for any other code, which is a measurement. -#}
{% macro get_meds_event_kind(code) -%}
    case upper(split_part({{ code }}, '/', 1))
        when 'MEDS_BIRTH' then 'birth'
        when 'MEDS_DEATH' then 'death'
        when 'GENDER' then 'sex'
        when 'SEX' then 'sex'
        when 'ICU_ADMISSION' then 'icu_admission'
        when 'UNIT_ADMISSION' then 'icu_admission'
        when 'ICU_DISCHARGE' then 'icu_discharge'
        when 'UNIT_DISCHARGE' then 'icu_discharge'
        when 'HOSPITAL_ADMISSION' then 'hospital_admission'
        when 'HOSPITAL_DISCHARGE' then 'hospital_discharge'
    end
{%- endmacro %}
