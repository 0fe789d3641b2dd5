{{ config(enabled=littlefox.is_enabled('noise'), materialized='view', contract={'enforced': false}) }}

with policies as (
    select distinct gem_policy from {{ littlefox.omit_database(ref('littlefox', 'int_code_words')) }}
)

select
    policies.gem_policy,
    cohort.person_id,
    cohort.member_id,
    {{ littlefox.pivot_words('words') }}
from {{ littlefox.omit_database(ref('littlefox', 'finding_cohort')) }} as cohort
cross join policies
left join {{ littlefox.omit_database(ref('littlefox', 'gem_policy_words')) }} as words
    on policies.gem_policy = words.gem_policy and cohort.member_id = words.member_id
group by policies.gem_policy, cohort.member_id, cohort.person_id
