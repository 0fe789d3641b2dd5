{{ config(enabled=littlefox.is_enabled('noise'), materialized='view', contract={'enforced': false}) }}

select
    variants.variant_id,
    cohort.person_id,
    cohort.member_id,
    coalesce(outcomes.is_case, cohort.is_case) as is_case,
    {{ littlefox.pivot_words('words') }}
from {{ littlefox.omit_database(ref('littlefox', 'cohort')) }} as cohort
cross join {{ littlefox.omit_database(ref('littlefox', 'noise_variants')) }} as variants
left join {{ littlefox.omit_database(ref('littlefox', 'variant_outcomes')) }} as outcomes
    on variants.variant_id = outcomes.variant_id and cohort.member_id = outcomes.member_id
left join {{ littlefox.omit_database(ref('littlefox', 'variant_words')) }} as words
    on variants.variant_id = words.variant_id and cohort.member_id = words.member_id
group by variants.variant_id, cohort.member_id, cohort.person_id, outcomes.is_case, cohort.is_case
