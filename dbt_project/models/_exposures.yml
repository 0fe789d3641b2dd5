exposures:
  - name: noise_validation
    label: Validation of the noise study
    type: analysis
    description: Great Expectations suites (`littlefox validate`), which write validation.checks and gate training.
    config: &noise
      enabled: "{{ (var('littlefox_noise_source') != 'none' and project_name == 'littlefox') | as_bool }}"
    owner: &owner {name: littlefox}
    depends_on:
      - ref('littlefox', 'cohort')
      - ref('littlefox', 'block_features')
      - ref('littlefox', 'variant_words')
      - ref('littlefox', 'noise_variants')
      - ref('littlefox', 'code_usage')
      - ref('littlefox', 'row_counts')

  - name: noise_models
    label: Classifiers, findings and corrections
    type: ml
    description: scikit-learn and XGBoost (`littlefox train`), which write the results schema.
    config: *noise
    owner: *owner
    depends_on:
      - ref('littlefox', 'cohort')
      - ref('littlefox', 'variant_words')
      - ref('littlefox', 'variant_outcomes')
      - ref('littlefox', 'finding_cohort')
      - ref('littlefox', 'finding_words')
      - ref('littlefox', 'finding_replicate_words')
      - ref('littlefox', 'gem_policy_words')
      - ref('littlefox', 'error_rates')
      - ref('littlefox', 'error_rate_evidence')
      - ref('littlefox', 'chart_review')

  - name: noise_report
    label: report.html of the noise study
    type: dashboard
    description: "`littlefox report`, from these marts and the validation and results schemas."
    config: *noise
    owner: *owner
    depends_on:
      - ref('littlefox', 'cohort_attrition')
      - ref('littlefox', 'baseline')
      - ref('littlefox', 'code_blocks')
      - ref('littlefox', 'code_usage')
      - ref('littlefox', 'noise_variants')

  - name: missingness_validation
    label: Validation of the missingness study
    type: analysis
    description: Great Expectations suites (`littlefox validate`), which write validation.checks and gate training.
    config: &missingness
      enabled: "{{ (var('littlefox_missingness_source') != 'none' and project_name == 'littlefox') | as_bool }}"
    owner: *owner
    depends_on:
      - ref('littlefox', 'icu_stays')
      - ref('littlefox', 'icu_labels')
      - ref('littlefox', 'icu_hourly')
      - ref('littlefox', 'icu_variable_sites')
      - ref('littlefox', 'icu_row_counts')

  - name: missingness_models
    label: GRU, XGBoost and their ensemble
    type: ml
    description: PyTorch and XGBoost (`littlefox train`), which write the results schema.
    config: *missingness
    owner: *owner
    depends_on:
      - ref('littlefox', 'icu_stays')
      - ref('littlefox', 'icu_labels')
      - ref('littlefox', 'icu_hourly_labels')
      - ref('littlefox', 'icu_model_inputs')

  - name: missingness_report
    label: report.html of the missingness study
    type: dashboard
    description: "`littlefox report`, from these marts and the validation and results schemas."
    config: *missingness
    owner: *owner
    depends_on:
      - ref('littlefox', 'icu_attrition')
      - ref('littlefox', 'icu_missingness_rates')
      - ref('littlefox', 'icu_length_of_stay')
