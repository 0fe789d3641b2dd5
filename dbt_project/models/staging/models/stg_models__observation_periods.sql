{{ config(enabled=littlefox.is_enabled('noise', 'models'), tags='noise') }}

{% set columns = {'person_id': 'string', 'start_date': 'date', 'end_date': 'date'} %}

{% if var('littlefox_observation_periods') %}
    {{ littlefox.select_host_model('littlefox_observation_periods', columns) }}
{% else %}
    {{ littlefox.select_no_rows(dict(columns, source_file='string', source_row='bigint')) }}
{% endif %}
