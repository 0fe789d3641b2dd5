{{ config(enabled=littlefox.is_enabled('missingness'), post_hook='{{ littlefox.raise_errors(this) }}') }}

{% set designs = ['auto', 'holdout', 'cross_validation', 'by_date', 'leave_one_site_out', 'predict'] %}
{% set design = littlefox.get_choice('icu_design', designs) %}
{% set test_from = littlefox.get_parameter('icu_test_from') %}

with stays as (
    select
        stay_rows.site_key,
        stay_rows.admitted_on,
        sites.is_pooled_site,
        sites.is_training_site,
        sites.is_test_site
    from {{ ref('littlefox', 'int_icu_stay_rows') }} as stay_rows
    inner join {{ ref('littlefox', 'int_icu_sites') }} as sites on stay_rows.site_key = sites.site_key
    where stay_rows.reason_id is null
),

dates as (
    select
        admitted_on,
        cume_dist() over (order by admitted_on desc) as later_share,
        rank() over (order by admitted_on desc) as date_rank
    from stays
    where is_pooled_site and admitted_on is not null
),

cutoff as (
    select
        {% if test_from %}
            cast('{{ modules.datetime.date.fromisoformat(test_from | string) }}' as date) as test_from,
        {% else %}
            min(case
                when later_share <= {{ littlefox.get_parameter('icu_test_share') | float }} or date_rank = 1
                    then admitted_on
            end) as test_from,
        {% endif %}
        min(admitted_on) as first_date,
        max(admitted_on) as last_date
    from dates
),

designs as (
    select
        case
            when '{{ design }}' != 'auto' then '{{ design }}'
            when {{ 'true' if test_from else 'false' }} then 'by_date'
            -- A fifth of fewer stays has too few events for a usual outcome.
            when bool_and(is_training_site = is_test_site) and count(case when is_training_site then 1 end) < 2500
                then 'cross_validation'
            else 'holdout'
        end as design,
        count(distinct case when is_pooled_site then site_key end) as site_count
    from stays
)

select
    designs.design,
    designs.design in ('cross_validation', 'leave_one_site_out') as has_folds,
    case when designs.design = 'by_date' then cutoff.test_from end as test_from,
    case
        when designs.design = 'leave_one_site_out' and designs.site_count < 2
            then '`split.design: leave_one_site_out` needs stays with at least two values of `site`'
        when designs.design != 'by_date' then null
        when cutoff.first_date is null then 'a split by date needs the admission dates of the stays (`admitted_at`)'
        when cutoff.test_from <= cutoff.first_date
            then 'no stay was admitted before the test period, which leaves none to train on; see `split.test_from`'
        when cutoff.test_from > cutoff.last_date
            then 'no stay was admitted on or after `split.test_from`, which leaves none to test on'
    end as error_message
from designs
cross join cutoff
