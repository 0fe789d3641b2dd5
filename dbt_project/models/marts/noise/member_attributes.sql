{{ config(enabled=littlefox.is_enabled('noise')) }}

select
    attributes.person_id,
    attributes.attribute,
    -- A person's duplicate rows may disagree.
    case when min(trim(attributes.value)) = max(trim(attributes.value)) then min(trim(attributes.value)) end as value
from {{ ref('littlefox', 'input_person_attributes') }} as attributes
where
    trim(attributes.value) != ''
    and attributes.person_id in (select members.person_id from {{ ref('littlefox', 'finding_cohort') }} as members)
group by attributes.person_id, attributes.attribute
