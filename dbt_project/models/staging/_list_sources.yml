sources:
  - name: littlefox_raw_lists
    description: The user's own lists, loaded only where the study file names them.
    schema: "{{ var('littlefox_schema_prefix', '') }}raw"
    tables:
      - name: outcome_codes
        description: The outcome as code prefixes or concept ids.
        config: {enabled: "{{ ('outcome_codes' in var('littlefox_user_tables')) | as_bool }}"}
      - name: outcome_events
        description: The outcome as people and dates.
        config: {enabled: "{{ ('outcome_events' in var('littlefox_user_tables')) | as_bool }}"}
      - name: excluded_codes
        description: Code prefixes to keep out of the features.
        config: {enabled: "{{ ('excluded_codes' in var('littlefox_user_tables')) | as_bool }}"}
      - name: feature_codes
        description: The user's own blocks and their code prefixes.
        config: {enabled: "{{ ('feature_codes' in var('littlefox_user_tables')) | as_bool }}"}
      - name: gem
        description: A CMS GEM file to use instead of the bundled one.
        config: {enabled: "{{ ('gem' in var('littlefox_user_tables')) | as_bool }}"}
      - name: error_rates
        description: "Sensitivity with specificity or predictive value, by block and group."
        config: {enabled: "{{ ('error_rates' in var('littlefox_user_tables')) | as_bool }}"}
      - name: chart_review
        description: "Whether each reviewed chart shows a block, or the outcome."
        config: {enabled: "{{ ('chart_review' in var('littlefox_user_tables')) | as_bool }}"}
