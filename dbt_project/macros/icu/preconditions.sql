{#- A post-hook that stops the build with the first ten values of error_message in `relation`, if there are any. -#}
{% macro raise_errors(relation) %}
    {% if execute and flags.WHICH in ('build', 'run') %}
        {% set query %}
            select distinct error_message from {{ relation }} where error_message is not null order by error_message
        {% endset %}
        {% set messages = run_query(query) | map('first') | map('string') | list %}
        {% if messages %}
            {% set remainder = '. And ' ~ (messages | length - 10) ~ ' more' if messages | length > 10 %}
            {% do littlefox.raise_error(messages[:10] | join('. ') ~ remainder) %}
        {% endif %}
    {% endif %}
{% endmacro %}
