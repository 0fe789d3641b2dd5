{{ config(enabled=littlefox.is_enabled('noise') and 'elixhauser' in littlefox.get_feature_sets()) }}

{{ littlefox.select_comorbidities(ref('littlefox', 'elixhauser'), 'Elixhauser comorbidities') }}
