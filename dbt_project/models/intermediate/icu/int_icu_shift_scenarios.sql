{{ config(enabled=littlefox.is_enabled('missingness'), tags=['variants']) }}

-- noqa: disable=LT02
select listed.* from (
    values
    -- This row gives the columns their types when there are no rates.
    ('observed', 'none', 0e0)
    {%- for mechanism in littlefox.get_choice('shift_mechanisms', ['random', 'by_age', 'by_value']) %}
        {%- for rate in littlefox.get_parameter('shift_rates') | map('float') | unique %},
            ('{{ mechanism }}_{{ rate }}', '{{ mechanism }}', cast({{ rate }} as {{ littlefox.type_double() }}))
        {%- endfor %}
    {%- endfor %}
) as listed (scenario, mechanism, rate)
where listed.rate > 0
