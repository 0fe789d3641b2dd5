{{ config(enabled=littlefox.is_enabled('noise'), materialized='view') }}

{% set members = ref('littlefox', 'int_members') %}
{% set member_blocks = ref('littlefox', 'int_member_blocks') %}
{% set variant_blocks = ref('littlefox', 'int_variant_blocks') %}

-- The indentation rule cannot follow a list that a loop writes.
-- noqa: disable=LT02
with blocks as (
    select
        variant_blocks.*,
        rates.is_case,
        {{ littlefox.compute_draw_threshold('rates.false_negative_rate') }} as false_negative_threshold,
        {{ littlefox.compute_draw_threshold('rates.false_positive_rate') }} as false_positive_threshold
    from {{ variant_blocks }} as variant_blocks
    inner join {{ ref('littlefox', 'int_variant_rates') }} as rates
        on variant_blocks.variant_index = rates.variant_index and variant_blocks.position = rates.position
)

select
    blocks.mechanism,
    blocks.variant_index,
    members.member_index,
    blocks.word_index,
    blocks.bits as lost_bits,
    cast(0 as bigint) as gained_bits
from {{ member_blocks }} as members
inner join blocks on members.position = blocks.position and members.is_case = blocks.is_case
where
    blocks.false_negative_threshold > 0
    and {{ littlefox.draw_cell_integer('members', 'blocks') }} < blocks.false_negative_threshold
{#- One cross join per stratum is several times faster than a join on is_case. #}
{% for is_case in ['true', 'false'] -%}
    union all
    select
        blocks.mechanism,
        blocks.variant_index,
        members.member_index,
        blocks.word_index,
        cast(0 as bigint) as lost_bits,
        blocks.bits as gained_bits
    from {{ members }} as members
    cross join blocks
    where
        members.is_case = {{ is_case }}
        and blocks.is_case = {{ is_case }}
        and blocks.false_positive_threshold > 0
        and {{ littlefox.draw_cell_integer('members', 'blocks') }} < blocks.false_positive_threshold
{% endfor -%}
{% for mechanism, select_changes in littlefox.get_mechanism_macros('select_changes').items() -%}
    {%- set own_blocks = "(select * from " ~ variant_blocks ~ " where mechanism = '" ~ mechanism ~ "')" -%}
    union all
    select
        '{{ mechanism }}' as mechanism,
        variant_index,
        member_index,
        word_index,
        lost_bits,
        gained_bits
    from ({{ select_changes(members, member_blocks, own_blocks) }}) as changes
{% endfor %}
