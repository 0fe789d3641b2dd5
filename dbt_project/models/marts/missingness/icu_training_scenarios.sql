{{ config(enabled=littlefox.is_enabled('missingness'), tags=['variants']) }}

select listed.* from (
    values
    {% for rate in littlefox.get_parameter('training_rates') | map('float') | unique %}
        ('training_{{ rate }}', cast({{ rate }} as {{ littlefox.type_double() }})),
    {% endfor %}
    -- This row gives the columns their types when there are no rates.
    ('observed', cast(0 as {{ littlefox.type_double() }}))
) as listed (scenario, rate)
where listed.rate > 0
