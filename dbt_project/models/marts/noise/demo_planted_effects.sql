{{ config(enabled=littlefox.is_enabled('noise', 'demo')) }}

select
    categories.block_id,
    cast(
        {{ 'conditions.odds_ratio' if littlefox.get_parameter('demo_planted_effects') else '1' }}
        as {{ littlefox.type_double() }}
    ) as odds_ratio
from {{ ref('littlefox', 'demo_conditions') }} as conditions
inner join {{ ref('littlefox', 'icd10_categories') }} as categories
    on substr(conditions.icd10_code, 1, 3) = categories.category
where conditions.odds_ratio is not null
