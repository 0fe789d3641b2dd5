{{ config(enabled=littlefox.is_enabled('missingness')) }}

with stays as (
    select
        site,
        person_id,
        case
            when not is_at_study_site then 1
            when not has_hours then 2
            when split is null then 3
            else 4
        end as last_step
    from {{ ref('littlefox', 'int_icu_stays') }}
),

steps as (
    select listed.* from (
        values
        (1, 'Usable stays in the source'),
        (2, 'At a training or test site'),
        (3, 'With a measurement or a stated period'),
        (4, 'Not a test stay of a patient who is in training')
    ) as listed (step, description)
    -- Step 4 applies only to a source with person ids.
    where listed.step < 4 or (select count(stays.person_id) from stays) > 0
)

select
    steps.step,
    case
        when steps.step = 2 and designs.design = 'by_date' then 'At a site of the study, with an admission date'
        else steps.description
    end as description,
    stays.site,
    count(case when stays.last_step >= steps.step then 1 end) as stays
from stays
cross join steps
cross join {{ ref('littlefox', 'int_icu_design') }} as designs
group by steps.step, steps.description, designs.design, stays.site
