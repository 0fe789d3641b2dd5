{#- Blocks are packed into 60-bit words: the block at position p is bit p % 60 of the word with index p // 60. -#}

{#- The number of words that hold marts.code_blocks, or 0 before that model is built. -#}
{% macro get_word_count() %}
    {% set blocks = ref('littlefox', 'code_blocks') %}
    {% set block_count = littlefox.count_rows(blocks) if execute and load_relation(blocks) else 0 %}
    {{ return((block_count + 59) // 60) }}
{% endmacro %}

{#- Aggregates that pivot the rows of `words` into word_0 to word_4, and further columns where the blocks need them. -#}
{% macro pivot_words(words) -%}
    {% for index in range([littlefox.get_word_count(), 5] | max) -%}
        coalesce(max(case when {{ words }}.word_index = {{ index }} then {{ words }}.bits end), 0) as word_{{ index }}
        {{- ',\n    ' if not loop.last }}
    {%- endfor %}
{%- endmacro %}

{#- The nonzero words of each member in the variants that satisfy `condition`, a predicate on `mechanism`. -#}
{% macro select_noisy_words(condition) -%}
    with masks as (
        select
            variant_index,
            member_index,
            word_index,
            cast(0 as bigint) as recorded_bits,
            lost_bits,
            gained_bits
        from {{ ref('littlefox', 'int_cell_changes') }}
        where {{ condition }}
        union all
        select
            chosen_variants.variant_index,
            words.member_index,
            words.word_index,
            words.bits as recorded_bits,
            cast(0 as bigint) as lost_bits,
            cast(0 as bigint) as gained_bits
        from {{ ref('littlefox', 'int_member_words') }} as words
        cross join {{ ref('littlefox', 'int_variants') }} as chosen_variants
        where {{ condition }}
    ),

    words as (
        select
            variant_index,
            member_index,
            word_index,
            (bit_or(recorded_bits) & (~bit_or(lost_bits))) | (bit_or(gained_bits) & (~bit_or(recorded_bits))) as bits
        from masks
        group by variant_index, member_index, word_index
    )

    select * from words
    where bits != 0
{%- endmacro %}
