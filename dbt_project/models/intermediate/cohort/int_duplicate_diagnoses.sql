{{ config(enabled=littlefox.is_enabled('noise')) }}

-- Drugs and labs recur within a day, and differ in times, doses or results that are not read.
{{ littlefox.select_duplicate_rows(
    'diagnoses',
    ['person_id', 'date', 'code', 'code_system', 'concept_id', 'domain', 'status', 'position', 'visit_type', 'record_id'],
    "domain = 'diagnosis'"
) }}
