{#- The days from the last day of history to the index date. -#}
{% macro get_history_offset_days() -%}
    {{ return(littlefox.get_parameter('gap_days') | int + (1 if littlefox.get_choice('history', ['before_index', 'through_index']) == 'before_index' else 0)) }}
{%- endmacro %}

{% macro get_start_date() -%}
    cast('{{ modules.datetime.date.fromisoformat(littlefox.get_parameter("start_date") | string) }}' as date)
{%- endmacro %}

{#- The first day of history that the start date and the look-back setting allow. -#}
{% macro get_earliest_history_date(index_date) -%}
    {%- set days = littlefox.get_parameter('lookback_days') | int -%}
    {%- if days -%}
        greatest({{ littlefox.get_start_date() }}, {{ littlefox.add_days(index_date, -days) }})
    {%- else -%}
        {{ littlefox.get_start_date() }}
    {%- endif -%}
{%- endmacro %}

{% macro is_matched() %}{{ return(littlefox.get_choice('design', ['matched', 'paper']) == 'matched') }}{% endmacro %}

{#- The cases and controls that the study's design selects. -#}
{% macro get_selection_model() %}
    {{ return(ref('littlefox', 'int_selected__matched' if littlefox.is_matched() else 'int_selected__paper')) }}
{% endmacro %}

{#- `test` for a keyed random share, littlefox_test_share, of the people in each class of `is_case`; otherwise `train`. -#}
{% macro assign_split(person_id, is_case) -%}
    case
        when
            row_number() over (
                partition by {{ is_case }} order by {{ littlefox.compute_keyed_hash('split', [person_id]) }}, {{ person_id }}
            )
            <= count(*) over (partition by {{ is_case }}) * {{ littlefox.get_parameter('test_share') | float }} + 0.5
            then 'test'
        else 'train'
    end
{%- endmacro %}
