{{ config(enabled=littlefox.is_enabled('noise'), post_hook='{{ littlefox.raise_errors(this) }}') }}

with answers as (
    {{ littlefox.select_user_table('chart_review', {
        'location': 'string', 'person_id': 'string', 'block_id': 'string', 'is_present': 'boolean'
    }) }}
)

select
    answers.person_id,
    blocks.block_id,
    max(case when answers.is_present then 1 else 0 end) = 1 as is_present,
    case
        when count(distinct answers.is_present) > 1
            then max(answers.location) || ': another row gives the opposite `present` for this person and block'
    end as error_message
from answers
inner join {{ ref('littlefox', 'int_evidence_blocks') }} as blocks on answers.block_id = blocks.written_id
group by answers.person_id, blocks.block_id
