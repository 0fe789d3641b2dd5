{{ config(enabled=littlefox.is_enabled('noise')) }}

{{ littlefox.select_duplicate_rows('visits', ['person_id', 'date', 'record_id']) }}
