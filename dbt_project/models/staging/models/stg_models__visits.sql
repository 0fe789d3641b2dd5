{{ config(enabled=littlefox.is_enabled('noise', 'models'), tags='noise') }}

{% set columns = {'person_id': 'string', 'date': 'date'} %}

{% if var('littlefox_visits') %}
    {{ littlefox.select_host_model('littlefox_visits', columns) }}
{% else %}
    {{ littlefox.select_no_rows(dict(columns, source_file='string', source_row='bigint')) }}
{% endif %}
