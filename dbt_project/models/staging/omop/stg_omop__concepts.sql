{{ config(enabled=littlefox.is_enabled('noise', 'omop'), tags='noise', materialized='table') }}

-- Concept 0 is "no matching concept". The grouping keeps a repeated concept from repeating diagnoses.
select
    concept_id,
    min(vocabulary_id) as vocabulary_id,
    min(concept_code) as concept_code,
    min(concept_name) as name
from {{ source('littlefox_raw_omop', 'omop_concept') }}
where concept_id != '0' and concept_code is not null
group by concept_id
