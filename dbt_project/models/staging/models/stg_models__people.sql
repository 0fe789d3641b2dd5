{{ config(enabled=littlefox.is_enabled('noise', 'models'), tags='noise') }}

{% set optional = {'death_date': 'date'} %}
{% for name in littlefox.get_parameter('person_attributes') | map('lower') if name != 'birth_year' %}
    {% do optional.setdefault(name, 'string') %}
{% endfor %}

{{ littlefox.select_host_model(
    'littlefox_people', {'person_id': 'string', 'birth_year': 'int', 'sex': 'string'}, optional
) }}
