{{ config(enabled=littlefox.is_enabled('missingness')) }}

{% if 'site_roles' in var('littlefox_user_tables') %}
    select
        site,
        split
    from {{ source('littlefox_raw_icu', 'site_roles') }}
    {% if 'test_source' in var('littlefox_user_tables') %}
        union all
        select distinct
            {{ littlefox.get_test_site() }} as site,
            'test' as split
        from {{ source('littlefox_raw_icu', 'test_stays') }}
    {% endif %}
{% elif var('littlefox_site_roles') %}
    select
        cast(site as {{ littlefox.type_string() }}) as site,
        cast(split as {{ littlefox.type_string() }}) as split
    from {{ littlefox.get_host_model('littlefox_site_roles') }}
{% else %}
    select
        cast(null as {{ littlefox.type_string() }}) as site,
        cast(null as {{ littlefox.type_string() }}) as split
    from {{ littlefox.generate_numbers(0) }} as empty_relation
{% endif %}
