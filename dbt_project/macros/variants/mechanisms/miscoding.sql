{#- A recorded block moves, with probability `rate`, to the previous or next block of its chapter. -#}
{% macro select_changes__miscoding(members, member_blocks, variant_blocks) -%}
    with blocks as (
        select
            *,
            coalesce(lag(position) over chapters, lead(position) over chapters, position - 1) as previous_position,
            coalesce(lead(position) over chapters, lag(position) over chapters, position - 1) as next_position
        from {{ variant_blocks }} as variant_blocks
        window chapters as (partition by variant_index, chapter order by position)
    ),

    moved as (
        select
            blocks.variant_index,
            member_blocks.member_index,
            blocks.word_index,
            blocks.bits,
            case
                when (member_blocks.key_a + blocks.key_a) % 2 = 0 then blocks.previous_position
                else blocks.next_position
            end as destination
        from {{ member_blocks }} as member_blocks
        inner join blocks on member_blocks.position = blocks.position
        where {{ littlefox.draw_cell('member_blocks', 'blocks') }} < blocks.rate
    )

    select variant_index, member_index, word_index, bits as lost_bits, cast(0 as bigint) as gained_bits
    from moved
    union all
    select moved.variant_index, moved.member_index, blocks.word_index, 0 as lost_bits, blocks.bits as gained_bits
    from moved
    inner join blocks on moved.variant_index = blocks.variant_index and moved.destination = blocks.position
{%- endmacro %}
