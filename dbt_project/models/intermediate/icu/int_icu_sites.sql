{{ config(enabled=littlefox.is_enabled('missingness'), post_hook='{{ littlefox.raise_errors(this) }}') }}

with source_sites as (
    select distinct site_key from {{ ref('littlefox', 'int_icu_stay_rows') }}
    where reason_id is null
),

configured_sites as (
    select
        {{ littlefox.normalize_key('site') }} as site_key,
        bool_or(lower(split) = 'train') as is_training_site,
        bool_or(lower(split) = 'test') as is_test_site
    from {{ ref('littlefox', 'input_site_roles') }}
    group by {{ littlefox.normalize_key('site') }}
),

sites as (
    select
        coalesce(source_sites.site_key, configured_sites.site_key) as site_key,
        source_sites.site_key is not null as is_in_source,
        coalesce(configured_sites.is_training_site, false) as is_configured_to_train,
        coalesce(configured_sites.is_test_site, false) as is_configured_to_test
    from source_sites
    full outer join configured_sites on source_sites.site_key = configured_sites.site_key
),

training_roles as (
    select
        *,
        case
            when bool_or(is_configured_to_train) over () then is_configured_to_train
            when count(*) over () = 1 then true
            when bool_or(is_configured_to_test) over () then not is_configured_to_test
            else site_key = min(site_key) over ()
        end as is_training_site
    from sites
)

select
    site_key,
    is_training_site,
    case
        when bool_or(is_configured_to_test) over () then is_configured_to_test
        -- With no other site to test on, the training sites are split by stay.
        else not is_training_site or bool_and(is_training_site) over ()
    end as is_test_site,
    -- A design other than holdout pools the sites of `split.train`, or else all of them.
    is_configured_to_train or not bool_or(is_configured_to_train) over () as is_pooled_site,
    case
        when not is_in_source then concat('`split` names the site `', site_key, '`, which no usable stay has')
        when not bool_or(is_training_site) over () then '`split.test` names every site, which leaves none to train on'
    end as error_message
from training_roles
