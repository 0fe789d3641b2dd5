{#-
    A noise mechanism is a row of seeds/noise_mechanisms.csv and a file in macros/variants/mechanisms with one macro:

    select_rates__<name>     A select list with false_negative_rate and false_positive_rate, computed from the columns
                             of the CTE `strata` in int_variant_rates.
    select_changes__<name>   For a mechanism that rates cannot express: a query with the columns variant_index,
                             member_index, word_index, lost_bits and gained_bits. Its arguments are the relations
                             int_members, int_member_blocks and the mechanism's rows of int_variant_blocks.
-#}

{#- The macros `<prefix>__<mechanism>` of the mechanisms in this build, by mechanism. -#}
{% macro get_mechanism_macros(prefix) %}
    {% set macros = {} %}
    {% for name in littlefox.get_parameter('mechanisms') + ['error_rates', 'realistic'] %}
        {% if prefix ~ '__' ~ name in littlefox %}
            {% do macros.update({name: littlefox[prefix ~ '__' ~ name]}) %}
        {% endif %}
    {% endfor %}
    {{ return(macros) }}
{% endmacro %}

{#- Check littlefox_mechanisms and littlefox_rates against the seed: a plain `dbt build` has no other validation. -#}
{% macro check_mechanisms() %}
    {% set seed = ref('littlefox', 'noise_mechanisms') %}
    {% if execute %}
        {% set max_rates = {} %}
        {% for row in run_query('select mechanism, max_rate from ' ~ seed ~ ' where max_rate > 0 order by mechanism') %}
            {% do max_rates.update({row[0]: row[1] | float}) %}
        {% endfor %}
        {% for name in littlefox.get_choice('mechanisms', max_rates) %}
            {% for rate in littlefox.get_parameter('rates') | map('float') if not 0 < rate <= max_rates[name] %}
                {% do littlefox.raise_error(
                    'littlefox_rates has %s, but a rate of %s is above 0 and at most %s' | format(rate, name, max_rates[name])
                ) %}
            {% endfor %}
        {% endfor %}
    {% endif %}
{% endmacro %}

{#- The specificity that gives `ppv` for a block that `present_count` of `member_count` members truly have. -#}
{% macro compute_specificity(sensitivity, ppv, present_count, member_count) -%}
    greatest(0, 1 - {{ present_count }} * {{ sensitivity }} * (1 - {{ ppv }}) / {{ ppv }}
        / greatest({{ member_count }} - {{ present_count }}, 1))
{%- endmacro %}
