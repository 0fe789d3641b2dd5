{#- Half the blocks are eligible. They flip with probability 1/2 in the 2 x `rate` of members with most of the others. -#}
{% macro select_changes__nar(members, member_blocks, variant_blocks) -%}
    with blocks as (
        select
            *,
            2 * row_number() over (partition by variant_index order by key_a + key_b, position)
            <= count(*) over (partition by variant_index) as is_eligible
        from {{ variant_blocks }} as variant_blocks
    ),

    -- The halves, and therefore the ranks, depend on the replicate and not on the rate.
    fixed_blocks as (
        select distinct replicate, position from blocks where not is_eligible
    ),

    fixed_counts as (
        select fixed_blocks.replicate, member_blocks.member_index, count(*) as block_count
        from {{ member_blocks }} as member_blocks
        inner join fixed_blocks on member_blocks.position = fixed_blocks.position
        group by fixed_blocks.replicate, member_blocks.member_index
    ),

    ranked as (
        select
            replicates.replicate,
            members.member_index,
            members.key_a,
            members.key_b,
            count(*) over (partition by replicates.replicate) as member_count,
            row_number() over (
                partition by replicates.replicate
                order by
                    coalesce(fixed_counts.block_count, 0) desc,
                    {{ littlefox.compute_keyed_hash('nar_tie', ['replicates.replicate', 'members.member_id']) }} asc,
                    members.member_index asc
            ) as member_rank
        from {{ members }} as members
        cross join (select distinct replicate from blocks) as replicates
        left join fixed_counts
            on replicates.replicate = fixed_counts.replicate and members.member_index = fixed_counts.member_index
    ),

    affected as (
        select variants.variant_index, ranked.member_index, ranked.key_a, ranked.key_b
        from ranked
        inner join (select distinct variant_index, replicate, rate from blocks) as variants
            on ranked.replicate = variants.replicate
        where ranked.member_rank <= 2 * variants.rate * ranked.member_count + 0.5
    )

    select
        blocks.variant_index,
        affected.member_index,
        blocks.word_index,
        blocks.bits as lost_bits,
        blocks.bits as gained_bits
    from affected
    inner join blocks on affected.variant_index = blocks.variant_index
    where
        blocks.is_eligible
        and {{ littlefox.draw_cell_integer('affected', 'blocks') }} < {{ littlefox.compute_draw_threshold(0.5) }}
{%- endmacro %}
