{{ config(enabled=littlefox.is_enabled('noise')) }}

{% set key = littlefox.get_source_code_key('diagnoses') %}

-- Rules about codes run on the distinct source codes, which are few, and not on the records, which may be billions.
with keyed as (
    {% for model, is_duplicate in {'int_diagnoses': false, 'int_duplicate_diagnoses': true}.items() %}
        select
            {% for name, expression in key.items() -%}
                {{ expression }} as {{ name }},
            {% endfor -%}
            cast(extract(year from diagnoses.date) as int) as year,
            {{ 'true' if is_duplicate else 'diagnoses.reject_reason is null' }} as is_kept,
            {{ is_duplicate | int }} as is_duplicate
        from {{ ref('littlefox', model) }} as diagnoses
        {{ 'union all' if not loop.last }}
    {% endfor %}
)

select
    {{ key | join(', ') }},
    cast(dense_rank() over (order by {{ key | join(', ') }}) as int) as source_code_number,
    year,
    is_kept,
    cast(sum(case when is_duplicate = 1 then -1 else 1 end) as bigint) as records,
    cast(sum(is_duplicate) as bigint) as duplicates
from keyed
group by {{ key | join(', ') }}, year, is_kept
