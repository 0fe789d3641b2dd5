{{ config(enabled=littlefox.is_enabled('noise')) }}

select
    selected.member_id,
    diagnoses.code_number,
    min(diagnoses.date) as first_date,
    max(diagnoses.date) as last_date
from {{ ref('littlefox', 'int_coded_diagnoses') }} as diagnoses
inner join {{ littlefox.get_selection_model() }} as selected on diagnoses.person_id = selected.person_id
where diagnoses.is_history and diagnoses.date between selected.history_start and selected.history_end
group by selected.member_id, diagnoses.code_number
