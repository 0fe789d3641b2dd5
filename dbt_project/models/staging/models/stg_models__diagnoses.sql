{{ config(enabled=littlefox.is_enabled('noise', 'models'), tags='noise') }}

{{ littlefox.select_host_model(
    'littlefox_diagnoses',
    {'person_id': 'string', 'date': 'date', 'code': 'string'},
    dict(dict.fromkeys(['code_system', 'concept_id', 'domain', 'status', 'visit_type'], 'string'), position='int')
) }}
