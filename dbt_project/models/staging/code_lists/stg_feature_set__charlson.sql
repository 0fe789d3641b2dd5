{{ config(enabled=littlefox.is_enabled('noise') and 'charlson' in littlefox.get_feature_sets()) }}

{{ littlefox.select_comorbidities(ref('littlefox', 'charlson'), 'Charlson comorbidities') }}
