{{ config(enabled=littlefox.is_enabled('noise'), materialized='view', contract={'enforced': false}) }}

select
    variants.replicate,
    cohort.person_id,
    cohort.member_id,
    {{ littlefox.pivot_words('words') }}
from {{ littlefox.omit_database(ref('littlefox', 'cohort')) }} as cohort
cross join {{ littlefox.omit_database(ref('littlefox', 'int_variants')) }} as variants
left join {{ littlefox.omit_database(ref('littlefox', 'finding_replicate_words')) }} as words
    on variants.replicate = words.replicate and cohort.member_id = words.member_id
where variants.mechanism = 'realistic'
group by variants.replicate, cohort.member_id, cohort.person_id
