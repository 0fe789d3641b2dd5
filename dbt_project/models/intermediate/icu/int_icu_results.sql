{{ config(enabled=littlefox.is_enabled('missingness'), materialized='view') }}

with parsed as (
    select
        *,
        {{ littlefox.parse_result_value('trim(value_text)') }} as text_value,
        {{ littlefox.parse_result_unit('trim(value_text)') }} as text_unit
    from {{ ref('littlefox', 'input_measurements') }}
)

select
    stay_id,
    elapsed,
    variable as name,
    coalesce(nullif(unit, ''), text_unit, '') as unit,
    coalesce(value, text_value) as value,
    case
        when
            value is null
            and text_value is null
            -- These say that there was no test. Any other text, such as HEMOLYZED, is the result of one.
            and lower(trim(value_text)) not in (
                '', '-', '--', '.', '?', 'na', 'n/a', '#n/a', '<na>', 'nan', 'null', 'missing', 'not assessed',
                'not done', 'not measured', 'not ordered', 'not recorded', 'not taken', concat(chr(92), 'n')
            )
            then lower(trim(value_text))
    end as value_text,
    is_outside_stay,
    source_file,
    source_row
from parsed
