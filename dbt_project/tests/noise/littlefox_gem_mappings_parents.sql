{{ config(enabled=littlefox.is_enabled('noise')) }}

{{ littlefox.select_orphans('gem_mappings', 'block_id', 'icd10_categories') }}
