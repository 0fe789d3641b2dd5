{{ config(enabled=littlefox.is_enabled('noise'), tags=['variants']) }}

{{ littlefox.select_settings('noise', [
    'seed', 'outcome', 'design', 'history', 'min_age', 'start_date', 'lookback_days', 'min_prior_days', 'gap_days',
    'outcome_interval_days', 'max_outcome_position', 'outcome_visit_types', 'rare_code_people',
    'min_outcome_codes', 'control_ratio', 'test_share', 'gem_policy', 'mechanisms', 'rates', 'replicates',
    'finding_control_ratio', 'finding_replicates', 'finding_sensitivity', 'finding_ppv', 'analyses', 'features',
]) }}
