{{ config(enabled=littlefox.is_enabled('noise'), tags='noise') }}

select
    sections.block_id,
    sections.name,
    sections.chapter,
    sections.position as block_number,
    'ICD10CM' as code_system,
    categories.category as code,
    true as include_descendants
from {{ ref('littlefox', 'icd10_sections') }} as sections
inner join {{ ref('littlefox', 'icd10_categories') }} as categories on sections.block_id = categories.block_id
