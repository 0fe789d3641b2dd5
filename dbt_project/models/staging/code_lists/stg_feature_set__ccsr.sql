{{ config(enabled=littlefox.is_enabled('noise') and 'ccsr' in littlefox.get_feature_sets()) }}

select
    categories.block_id,
    categories.name,
    categories.chapter,
    dense_rank() over (order by categories.block_id) as block_number,
    'ICD10CM' as code_system,
    codes.code,
    codes.include_descendants
from {{ ref('littlefox', 'ccsr_categories') }} as categories
inner join {{ ref('littlefox', 'ccsr_codes') }} as codes on categories.block_id = codes.block_id
