{{ config(enabled=littlefox.is_enabled('noise', 'nhds'), tags='noise') }}

select
    cast(source_row as {{ littlefox.type_string() }}) as person_id,
    -- Ages of infants are in months or days.
    2010 - case substr(record, 4, 1)
        when '1' then {{ littlefox.try_cast('substr(record, 5, 2)', 'int') }}
        else 0
    end as birth_year,
    case substr(record, 7, 1) when '1' then 'M' when '2' then 'F' end as sex,
    cast(null as date) as death_date,
    case substr(record, 8, 1)
        when '1' then 'White'
        when '2' then 'Black or African American'
        when '3' then 'American Indian or Alaska Native'
        when '4' then 'Asian'
        when '5' then 'Native Hawaiian or Other Pacific Islander'
        when '6' then 'Other race'
        when '8' then 'Multiple races'
    end as race,
    case substr(record, 18, 1)
        when '1' then 'Northeast'
        when '2' then 'Midwest'
        when '3' then 'South'
        when '4' then 'West'
    end as region,
    source_file,
    source_row
from {{ source('littlefox_raw_nhds', 'nhds_discharges') }}
