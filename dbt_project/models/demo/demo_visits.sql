{{ config(enabled=littlefox.is_enabled('noise', 'demo'), tags='noise') }}

{{ littlefox.select_no_rows({'person_id': 'string', 'date': 'date', 'source_file': 'string', 'source_row': 'bigint'}) }}
