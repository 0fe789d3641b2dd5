name: littlefox
version: &version "0.2.0"
config-version: 2
require-dbt-version: ">=1.12.0"
profile: littlefox

# The overview page would replace a host project's own.
docs-paths: ["{{ 'docs' if target.profile_name == 'littlefox' else 'docs/package' }}"]

on-run-start: "{{ littlefox.protect_warehouse() }}"

flags:
  skip_nodes_if_on_run_start_fails: true
  send_anonymous_usage_stats: false

# Every default that SQL uses is written here, once. The study file's settings read their defaults from this list.
vars:
  littlefox_version: *version
  littlefox_seed: 1

  # Noise study. The source is a format, `models` (the host project's own) or `none`. Left empty, it is `models` where
  # littlefox_people is set, the demo in littlefox's own project, and otherwise `none`.
  littlefox_noise_source: ""
  littlefox_people: ""
  littlefox_diagnoses: ""
  littlefox_visits: ""
  littlefox_observation_periods: ""

  littlefox_demo_people: 15000
  littlefox_demo_years: 15
  littlefox_demo_diagnoses_per_person: 24
  littlefox_demo_planted_effects: true

  littlefox_outcome: adrd
  # A host project's own code list, for the outcome `own`.
  littlefox_outcome_codes: ""
  # Likewise its table of outcome events, and OMOP's concept_ancestor.
  littlefox_outcome_events: ""
  littlefox_concept_ancestors: ""
  # Likewise its codes to keep out of the features, and its own blocks.
  littlefox_excluded_codes: ""
  littlefox_feature_codes: ""
  # Likewise its GEM, error rates and chart review.
  littlefox_gem: ""
  littlefox_error_rates: ""
  littlefox_chart_review: ""
  # Bundled feature sets. Left empty, it is icd10_sections unless the study has blocks of its own.
  littlefox_features: []
  # In the sets conditions, drugs, procedures and labs, a code that at most this many people have gives no block.
  littlefox_rare_code_people: 20
  littlefox_design: matched
  littlefox_history: before_index
  littlefox_min_age: 55
  littlefox_start_date: "2000-01-01"
  littlefox_lookback_days: 0
  littlefox_min_prior_days: 0
  littlefox_gap_days: 0
  littlefox_min_outcome_codes: 1
  littlefox_outcome_interval_days: 1
  littlefox_max_outcome_position: 0
  littlefox_outcome_visit_types: []
  littlefox_control_ratio: 1
  littlefox_finding_control_ratio: 5
  littlefox_test_share: 0.2
  littlefox_gem_policy: every_target
  # The columns of people that are covariates or subgroups.
  littlefox_person_attributes: []
  # Which of the optional raw tables hold something: outcome_codes, outcome_events, excluded_codes, feature_codes, gem, error_rates, chart_review.
  littlefox_user_tables: []

  littlefox_mechanisms: [ncar, nar, nnar]
  littlefox_rates: [0.05, 0.1, 0.15, 0.2, 0.25, 0.3]
  littlefox_replicates: 5

  littlefox_analyses: [findings, correction]
  littlefox_finding_replicates: 50
  # The means over 101 validation studies of hospital discharge data (Prins and Hasman 2013, Methods Inf Med 52:3-17).
  littlefox_finding_sensitivity: 0.67
  littlefox_finding_ppv: 0.76

  # Missingness study. The source follows the same rule as the noise study's, with littlefox_stays.
  littlefox_missingness_source: ""
  littlefox_stays: ""
  littlefox_measurements: ""
  littlefox_labels: ""
  littlefox_site_roles: ""
  littlefox_variable_rules: ""

  littlefox_demo_stays: 2400
  littlefox_unknown_variables: keep
  littlefox_icu_design: auto
  littlefox_icu_concepts: [32037, 581379, 581383, 763903, 4148981, 4149943, 4305366, 40481392]
  littlefox_icu_test_share: 0.2
  littlefox_icu_test_from: null
  littlefox_icu_folds: 5
  littlefox_window_hours: auto
  littlefox_landmark_hours: 12
  littlefox_shift_mechanisms: [random, by_age, by_value]
  littlefox_shift_rates: []
  littlefox_training_rates: []
  littlefox_icu_features: false

# In another project these schemas keep their prefix; in littlefox's own they are bare (macros/schema_names.sql).
models:
  littlefox:
    +pre-hook: "{{ littlefox.prepare_session() }}"
    +post-hook: "{{ littlefox.finalize_table() }}"
    staging:
      +schema: littlefox_staging
      +materialized: view
    demo:
      +schema: littlefox_staging
      +materialized: view
    input:
      +schema: littlefox_input
      +materialized: view
      +contract: {enforced: true}
      noise: &noise
        +tags: [noise]
      missingness: &missingness
        +tags: [missingness]
    intermediate:
      +schema: littlefox_intermediate
      +materialized: table
      cohort: *noise
      evidence: *noise
      features: *noise
      icu: *missingness
      # A changed noise setting rebuilds only `tag:variants+`.
      variants:
        +tags: [noise, variants]
    marts:
      +schema: littlefox_marts
      +materialized: table
      +contract: {enforced: true}
      +access: public
      noise: *noise
      missingness: *missingness

unit_tests:
  littlefox:
    +enabled: "{{ (target.profile_name == 'littlefox') | as_bool }}"

seeds:
  littlefox:
    +schema: littlefox_seeds
    +post-hook: "{{ littlefox.finalize_table() }}"
    # A seed may have other columns than in the release that built the warehouse.
    +full_refresh: true
