{{ config(enabled=littlefox.is_enabled('noise') and 'icd10_categories' in littlefox.get_feature_sets()) }}

select
    categories.category as block_id,
    titles.name,
    sections.chapter,
    row_number() over (order by sections.position, {{ littlefox.get_code_sort_key('categories.category') }})
        as block_number,
    'ICD10CM' as code_system,
    categories.category as code,
    true as include_descendants
from {{ ref('littlefox', 'icd10_categories') }} as categories
inner join {{ ref('littlefox', 'icd10_sections') }} as sections on categories.block_id = sections.block_id
left join {{ ref('littlefox', 'icd10_category_names') }} as titles on categories.category = titles.category
