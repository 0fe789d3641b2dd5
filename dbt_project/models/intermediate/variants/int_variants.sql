{{ config(
    enabled=littlefox.is_enabled('noise'),
    pre_hook=["{{ littlefox.check_mechanisms() }}", "{{ littlefox.check_disk_space() }}"]
) }}

-- The indentation rule cannot follow a list that a loop writes.
-- noqa: disable=LT02
{% set mechanisms = littlefox.get_parameter('mechanisms') | unique | list %}
{% set replicate_count = littlefox.get_parameter('replicates') | int %}

with settings as (
    {% for mechanism in mechanisms %}{% for rate in littlefox.get_parameter('rates') | map('float') | unique -%}
        select
            '{{ mechanism }}_{{ rate }}' as name,
            '{{ mechanism }}' as mechanism,
            cast({{ rate }} as {{ littlefox.type_double() }}) as rate,
            {{ replicate_count }} as replicates
        union all
    {% endfor %}{% endfor -%}
    select
        'error_rates' as name,
        'error_rates' as mechanism,
        cast(null as {{ littlefox.type_double() }}) as rate,
        {{ replicate_count if 'error_rates' in var('littlefox_user_tables') else 0 }} as replicates
    union all
    select
        'realistic' as name,
        'realistic' as mechanism,
        cast(null as {{ littlefox.type_double() }}) as rate,
        {{ littlefox.get_finding_replicate_count() }} as replicates
),

replicated as (
    select
        name,
        mechanism,
        rate,
        {{ littlefox.explode_range(1, 'replicates') }} as replicate
    from settings
    where replicates > 0
),

variants as (
    select
        concat(name, '_r', cast(replicate as {{ littlefox.type_string() }})) as variant_id,
        mechanism,
        rate,
        cast(replicate as int) as replicate
    from replicated
    union all
    select
        'clean' as variant_id,
        'none' as mechanism,
        0e0 as rate,
        0 as replicate
)

select
    cast(row_number() over (order by variant_id) as int) as variant_index,
    variant_id,
    mechanism,
    rate,
    replicate
from variants
