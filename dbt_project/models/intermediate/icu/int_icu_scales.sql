{{ config(enabled=littlefox.is_enabled('missingness')) }}

with variables as (
    select
        position,
        mean,
        -- A variable that is constant in training keeps its scale.
        coalesce(nullif(sd, 0), 1) as sd
    from {{ ref('littlefox', 'icu_variables') }}
    where is_model_input
),

-- Values are first put on the scale of all stays, so that their decimal sums are exact for any unit.
scaled as (
    select
        stays.stay_id,
        observations.position,
        (observations.value - variables.mean) / variables.sd as value
    from {{ ref('littlefox', 'int_icu_observations') }} as observations
    inner join variables on observations.position = variables.position
    inner join {{ ref('littlefox', 'int_icu_stays') }} as stays on observations.stay_number = stays.stay_number
    where stays.split = 'train' and stays.is_tested and observations.value is not null
),

stay_totals as (
    select
        stay_id,
        position,
        count(*) as hours,
        sum(cast(value as decimal(28, 12))) as total,
        sum(cast(value * value as decimal(28, 12))) as square_total
    from scaled
    group by stay_id, position
),

moments as (
    select
        splits.fold,
        stay_totals.position,
        cast(sum(stay_totals.total) as {{ littlefox.type_double() }})
        / cast(sum(stay_totals.hours) as {{ littlefox.type_double() }}) as mean,
        cast(sum(stay_totals.square_total) as {{ littlefox.type_double() }})
        / cast(sum(stay_totals.hours) as {{ littlefox.type_double() }}) as mean_square
    from stay_totals
    inner join {{ ref('littlefox', 'icu_splits') }} as splits on stay_totals.stay_id = splits.stay_id
    where splits.fold > 0 and splits.role = 'train'
    group by splits.fold, stay_totals.position
)

select
    0 as fold,
    position,
    mean,
    sd
from variables
union all
select
    moments.fold,
    moments.position,
    variables.mean + variables.sd * moments.mean as mean,
    variables.sd * case
        when moments.mean_square - moments.mean * moments.mean > 1e-9
            then sqrt(moments.mean_square - moments.mean * moments.mean)
        else 1
    end as sd
from moments
inner join variables on moments.position = variables.position
