{{ config(enabled=littlefox.is_enabled('missingness'), materialized='ephemeral') }}

{% set identifier_pattern = [
    '(^|_)(id|mrn|csn|ssn|uuid|guid|dob)(_|$)',
    '^(subject|patient|pat|person|hadm|stay|icustay|encounter|enc|visit|admission|record|row|case|account|hospital'
    ~ '|patientunitstay|patienthealthsystemstay|uniquep|medical_record|nhs)_?(id|key|no|nr|num|number)$',
    '^(index|unnamed_[0-9]+|(patient|first|last|full)?_?name|patient|subject|encounter|site|hospital)$',
    '^(chart|store|in|out|admit|birth)?_?(time|date|datetime|timestamp)$',
    '_at$',
] | join('|') %}
{% set label_pattern = [
    '(^|_)(mortality|death|died|deceased|survival|survived|outcome|los|readmission|readmitted|readmit)(_|$)',
    'label$|expire_?flag|length_?of_?stay',
    '^((hospital|icu)_?)?(expired|dead|alive|target|y|class|dod|deathtime|dischtime|disposition)$',
    'discharged?_?(status|location|disposition|time|date)',
] | join('|') %}
{% set date_pattern = '^([0-9]{4}[-/][0-9]{2}[-/][0-9]{2}|[0-9]{1,2}[-/.][0-9a-z]{1,3}[-/.][0-9]{4})' %}

with names as (
    select
        *,
        trim(both '_' from {{ littlefox.replace_matches('name_key', '[^a-z0-9]+', '_') }}) as words
    from {{ ref('littlefox', 'int_icu_variable_names') }}
    where position is not null and bundled_variable is null and not is_confirmed
),

stay_values as (
    select
        coverage.*,
        stays.person_id,
        coalesce(coverage.min_text = coverage.max_text, coverage.min_value = coverage.max_value) as is_constant,
        case
            when names.is_categorical then coverage.max_text
            when coverage.max_value = floor(coverage.max_value) and abs(coverage.max_value) < 1e18
                then cast(cast(coverage.max_value as bigint) as {{ littlefox.type_string() }})
            else cast(coverage.max_value as {{ littlefox.type_string() }})
        end as level,
        names.is_categorical or coverage.max_value = floor(coverage.max_value) and coverage.max_value >= 1e4
            as is_code
    from {{ ref('littlefox', 'int_icu_coverage') }} as coverage
    inner join names on coverage.name = names.name
    inner join {{ ref('littlefox', 'int_icu_stays') }} as stays on coverage.stay_id = stays.stay_id
),

-- An identifier or time is a date, one of the stay's ids, or a code that repeats within a stay and seldom across stays.
identifiers as (
    select name from stay_values
    group by name
    having
        count(*) >= 10
        and (
            count(case when {{ littlefox.matches_pattern('max_text', date_pattern) }} then 1 end) > 0.9 * count(*)
            or count(case when is_constant and level in (lower(stay_id), lower(person_id)) then 1 end) > 0.9 * count(*)
            or count(case when is_constant and is_code and measurement_count > 1 then 1 end) > 0.9 * count(*)
            and count(distinct level) > greatest(0.5 * count(*), 9)
        )
),

stay_labels as (
    select
        labels.stay_id,
        labels.task,
        max(labels.label) as label
    from {{ ref('littlefox', 'int_icu_labels') }} as labels
    where labels.reason_id is null and labels.stay_id in (select stay_values.stay_id from stay_values)
    group by labels.stay_id, labels.task
),

level_labels as (
    select
        stay_values.name,
        stay_labels.task,
        sum(stay_labels.label) as positive_count,
        sum(1 - stay_labels.label) as negative_count
    from stay_values
    inner join stay_labels on stay_values.stay_id = stay_labels.stay_id
    where stay_values.level is not null
    group by stay_values.name, stay_labels.task, stay_values.level
),

-- A copy of a label has a few levels, and its highest level in a stay determines that label.
label_copies as (
    select name from level_labels
    group by name, task
    having
        count(*) <= 10
        and sum(positive_count + negative_count) >= greatest(20, 5 * count(*))
        and least(sum(positive_count), sum(negative_count)) >= 5
        and sum(least(positive_count, negative_count)) <= 0.02 * least(sum(positive_count), sum(negative_count))
),

classified_names as (
    select
        names.name,
        case
            when
                {{ littlefox.matches_pattern('names.words', label_pattern) }}
                or names.name_key in (select stay_labels.task from stay_labels)
                or names.name in (select label_copies.name from label_copies)
                then 'a label'
            when
                {{ littlefox.matches_pattern('names.words', identifier_pattern) }}
                or names.name in (select identifiers.name from identifiers)
                then 'an identifier or a time'
        end as kind
    from names
)

select
    name,
    concat(
        'looks like ', kind, ', which must not be a model input; set `source.variables: {', name,
        ': {include: false}}`, or `include: true` if it is a measurement'
    ) as cause
from classified_names
where kind is not null
