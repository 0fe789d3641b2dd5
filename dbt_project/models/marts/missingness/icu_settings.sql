{{ config(enabled=littlefox.is_enabled('missingness'), tags=['variants']) }}

{{ littlefox.select_settings('missingness', [
    'seed', 'icu_design', 'icu_test_share', 'icu_test_from', 'icu_folds', 'window_hours', 'landmark_hours',
    'shift_mechanisms', 'shift_rates', 'training_rates', 'icu_features', 'unknown_variables',
]) }}
