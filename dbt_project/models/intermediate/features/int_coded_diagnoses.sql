{{ config(enabled=littlefox.is_enabled('noise'), materialized=littlefox.get_scan_materialization()) }}

select
    diagnoses.person_id,
    diagnoses.date,
    codes.code_number,
    codes.after_switch,
    codes.status,
    codes.is_history
from {{ ref('littlefox', 'int_diagnoses') }} as diagnoses
inner join {{ ref('littlefox', 'int_codes') }} as codes on {{ littlefox.match_source_code('diagnoses', 'codes') }}
where
    diagnoses.reject_reason is null
    and (codes.domain in ('diagnosis', 'observation') or codes.is_history or codes.is_outcome)
