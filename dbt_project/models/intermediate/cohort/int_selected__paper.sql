{{ config(enabled=littlefox.is_enabled('noise') and not littlefox.is_matched()) }}

with eligible as (
    select
        *,
        row_number() over (
            partition by is_case order by {{ littlefox.compute_keyed_hash('control', ['person_id']) }}, person_id
        ) as sample_rank,
        count(case when is_case then 1 end) over () as case_count
    from {{ ref('littlefox', 'int_candidates') }}
    where left_at_step is null
)

select
    person_id as member_id,
    person_id,
    is_case,
    index_date,
    {{ littlefox.assign_split('person_id', 'is_case') }} as split,
    cast(null as {{ littlefox.type_string() }}) as match_id,
    0 as control_rank,
    {{ littlefox.get_earliest_history_date('index_date') }} as history_start,
    {{ littlefox.add_days('index_date', -littlefox.get_history_offset_days()) }} as history_end
from eligible
where is_case or sample_rank <= case_count * {{ littlefox.get_parameter('control_ratio') | int }}
