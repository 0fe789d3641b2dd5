{{ config(enabled=littlefox.is_enabled('noise'), post_hook='{{ littlefox.raise_errors(this) }}') }}

{% set columns = {'location': 'string', 'block_id': 'string'} %}

with mentions as (
    {{ littlefox.select_user_table('error_rates', columns) }}
    union all
    {{ littlefox.select_user_table('chart_review', columns) }}
),

-- Word processors put an en dash into ranges such as I10-I1A.
written as (
    select
        block_id as written_id,
        upper(replace(replace(block_id, ' ', ''), '–', '-')) as normalized_id,
        min(location) as location
    from mentions
    where block_id is not null
    group by block_id
),

targets as (
    select block_id from {{ ref('littlefox', 'code_blocks') }}
    union all
    select 'outcome' as block_id
),

matched as (
    select
        written.written_id,
        written.location,
        max(case when targets.block_id = written.written_id then targets.block_id end) as exact_id,
        case when count(targets.block_id) = 1 then max(targets.block_id) end as only_id
    from written
    left join targets on written.normalized_id = upper(replace(replace(targets.block_id, ' ', ''), '–', '-'))
    group by written.written_id, written.location
)

select
    written_id,
    coalesce(exact_id, only_id) as block_id,
    case
        when coalesce(exact_id, only_id) is null
            then location || ': `block_id` is neither a block of marts.code_blocks nor the word `outcome`'
    end as error_message
from matched
