{{ config(enabled=littlefox.is_enabled('missingness'), post_hook='{{ littlefox.raise_errors(this) }}') }}

with stays as (
    select
        count(*) as usable_count,
        count(case when is_tested then 1 end) as test_count
    from {{ ref('littlefox', 'int_icu_stays') }}
),

variables as (
    select count(*) as input_count from {{ ref('littlefox', 'icu_variables') }}
    where is_model_input
),

labels as (
    select count(*) as usable_count from {{ ref('littlefox', 'int_icu_labels') }}
    where reason_id is null
),

all_variable_errors as (
    select * from {{ ref('littlefox', 'int_icu_leak_errors') }}
    union all
    select * from {{ ref('littlefox', 'int_icu_unit_errors') }}
    union all
    select * from {{ ref('littlefox', 'int_icu_scale_errors') }}
),

-- A variable that is neither bundled nor observed in training reaches no model.
variable_errors as (
    select all_variable_errors.*
    from all_variable_errors
    inner join {{ ref('littlefox', 'int_icu_variable_names') }} as names on all_variable_errors.name = names.name
    inner join {{ ref('littlefox', 'icu_variables') }} as source_variables
        on names.position = source_variables.position
    where source_variables.is_model_input or source_variables.bundled_variable is not null
),

-- A file of one stay may be named after it, so its name is not used.
files as (
    select
        measurements.variable as name,
        measurements.source_file
    from {{ ref('littlefox', 'input_measurements') }} as measurements
    where measurements.variable in (select variable_errors.name from variable_errors)
    group by measurements.variable, measurements.source_file
    having min(measurements.stay_id) != max(measurements.stay_id)
)

select
    concat(
        coalesce(min(files.source_file), 'measurements'), ': the `value` of `', variable_errors.name, '` ',
        variable_errors.cause
    ) as error_message
from variable_errors
left join files on variable_errors.name = files.name
group by variable_errors.name, variable_errors.cause
union all
select
    case
        when stays.usable_count = 0 then 'the source has no usable stay: none has an id and rows that agree'
        when variables.input_count = 0
            then 'no training stay has a usable measurement: check that stay ids match, and the times and values'
        when stays.test_count = 0 then 'no test stay is left: none has a measurement, or their patients are in training'
        when labels.usable_count = 0 and '{{ littlefox.get_parameter('icu_design') }}' != 'predict'
            then 'no stay has a usable label: check that stay ids match, and that labels are 0 or 1'
        when variables.input_count > 1000
            then 'the source has more variables than the limit of 1,000; set `source.unknown_variables: exclude`'
    end as error_message
from stays
cross join variables
cross join labels
