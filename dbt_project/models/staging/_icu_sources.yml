sources:
  - name: littlefox_raw_icu
    description: What `littlefox load` writes for the missingness study.
    schema: "{{ var('littlefox_schema_prefix', '') }}raw"
    tables:
      - name: physionet2012_records
        config: {enabled: "{{ (var('littlefox_missingness_source') == 'physionet2012') | as_bool }}"}
        description: One row per line of a stay's file.
      - name: physionet2012_outcomes
        config: {enabled: "{{ (var('littlefox_missingness_source') == 'physionet2012') | as_bool }}"}
        description: One row per line of an Outcomes file.
      - name: physionet2019_records
        config: {enabled: "{{ (var('littlefox_missingness_source') == 'physionet2019') | as_bool }}"}
        description: One row per stay and hour.
      - name: flat_stays
        config: {enabled: "{{ (var('littlefox_missingness_source') == 'flat') | as_bool }}"}
        description: One row per line of the stays files.
      - name: flat_measurements
        config: {enabled: "{{ (var('littlefox_missingness_source') == 'flat') | as_bool }}"}
        description: One row per measurement in the measurements files.
      - name: flat_labels
        config: {enabled: "{{ (var('littlefox_missingness_source') == 'flat') | as_bool }}"}
        description: One row per label in the labels files.
      - name: site_roles
        config: {enabled: "{{ ('site_roles' in var('littlefox_user_tables')) | as_bool }}"}
        description: The study file's `split.train` and `split.test`.
      - name: variable_rules
        config: {enabled: "{{ ('variable_rules' in var('littlefox_user_tables')) | as_bool }}"}
        description: The study file's `source.variables`.
      - name: test_stays
        config: {enabled: "{{ ('test_source' in var('littlefox_user_tables')) | as_bool }}"}
        description: The rows of input_stays for the study file's `test_source`.
      - name: test_measurements
        config: {enabled: "{{ ('test_source' in var('littlefox_user_tables')) | as_bool }}"}
        description: The rows of input_measurements for the study file's `test_source`.
      - name: test_labels
        config: {enabled: "{{ ('test_source' in var('littlefox_user_tables')) | as_bool }}"}
        description: The rows of input_labels for the study file's `test_source`.
