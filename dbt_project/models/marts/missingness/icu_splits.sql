{{ config(enabled=littlefox.is_enabled('missingness')) }}

{% set fold_count = littlefox.get_parameter('icu_folds') | int %}

with stays as (
    select * from {{ ref('littlefox', 'int_icu_stays') }}
    where split is not null
),

designs as (
    select * from {{ ref('littlefox', 'int_icu_design') }}
    where has_folds
),

positive_tasks as (
    select distinct
        stay_id,
        task
    from {{ ref('littlefox', 'int_icu_labels') }}
    where reason_id is null and label = 1
),

-- People are assigned round-robin within each pattern of positive labels, which stratifies the folds.
people as (
    select
        stays.draw,
        row_number() over (
            order by coalesce(min(positive_tasks.task), ''), coalesce(max(positive_tasks.task), ''), stays.draw
        ) as person_number
    from stays
    left join positive_tasks on stays.stay_id = positive_tasks.stay_id
    group by stays.draw
),

tested_stays as (
    select
        stays.stay_id,
        stays.draw,
        cast(case
            when designs.design = 'cross_validation' then 1 + people.person_number % {{ fold_count }}
            else dense_rank() over (order by stays.site)
        end as int) as fold
    from stays
    inner join people on stays.draw = people.draw
    cross join designs
),

tested_people as (
    select distinct
        fold,
        draw
    from tested_stays
),

folds as (
    select distinct fold from tested_people
)

select
    split,
    0 as fold,
    split as role,
    stay_id
from stays
union all
select
    concat('test_', cast(fold as {{ littlefox.type_string() }})) as split,
    fold,
    'test' as role,
    stay_id
from tested_stays
union all
select
    concat('train_', cast(folds.fold as {{ littlefox.type_string() }})) as split,
    folds.fold,
    'train' as role,
    tested_stays.stay_id
from tested_stays
cross join folds
left join tested_people on folds.fold = tested_people.fold and tested_stays.draw = tested_people.draw
-- This also excludes the stays at other sites of a person who is tested in the fold.
where tested_people.draw is null
