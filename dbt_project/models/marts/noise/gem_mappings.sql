{{ config(enabled=littlefox.is_enabled('noise')) }}

with entries as (
    {% if littlefox.has_user_table('gem') -%}
        {{ littlefox.select_user_table('gem', dict.fromkeys(['icd9_code', 'icd10_code', 'flags'], 'string')) }}
    {%- else -%}
        select * from {{ ref('littlefox', 'icd9_gem') }}
    {%- endif %}
),

parsed as (
    select
        upper(icd9_code) as icd9_code,
        nullif(upper(icd10_code), 'NODX') as icd10_code,
        substr(flags, 1, 1) = '1' as approximate,
        substr(flags, 2, 1) = '1' as no_map,
        substr(flags, 3, 1) = '1' as combination,
        cast(substr(flags, 4, 1) as int) as scenario,
        cast(substr(flags, 5, 1) as int) as choice_list
    from entries
)

select
    parsed.*,
    categories.block_id
from parsed
left join {{ ref('littlefox', 'icd10_categories') }} as categories
    on substr(parsed.icd10_code, 1, 3) = categories.category
