unit_tests:
  - name: icu_stay_rows_keep_one_copy_and_reject_conflicts
    model: int_icu_stay_rows
    given:
      - input: ref('littlefox', 'input_stays')
        format: csv
        rows: |
          stay_id,site,age,start_hour,end_hour,source_row
          twice,North,60,,,1
          twice,north,60,,,2
          conflict,North,60,,,3
          conflict,South,60,,,4
          ,North,60,,,5
          siteless,,60,,,6
          backwards,North,60,5,5,7
          endless,North,60,,9000,8
          aged,South,300,0,48,9
          placeholders,South,999,,69900000,10
    expect:
      format: csv
      rows: |
        source_row,site,age,reason_id
        1,North,60,
        2,North,60,duplicate_row
        3,North,60,conflicting_stay_rows
        4,South,60,conflicting_stay_rows
        5,North,60,missing_stay_id
        6,all,60,missing_site
        7,North,60,invalid_period
        8,North,60,period_too_long
        9,South,90,
        10,South,,

  - name: icu_sites_train_on_the_first_by_default
    model: int_icu_sites
    given:
      - &three_sites
        input: ref('littlefox', 'int_icu_stay_rows')
        rows: [{site_key: c}, {site_key: a}, {site_key: b}]
      - input: ref('littlefox', 'input_site_roles')
        rows: []
    expect:
      rows:
        - {site_key: a, is_training_site: true, is_test_site: false}
        - {site_key: b, is_training_site: false, is_test_site: true}
        - {site_key: c, is_training_site: false, is_test_site: true}

  - name: icu_sites_train_on_all_but_the_named_test_site
    model: int_icu_sites
    given:
      - *three_sites
      - input: ref('littlefox', 'input_site_roles')
        rows: [{site: A, split: test}]
    expect:
      rows:
        - {site_key: a, is_training_site: false, is_test_site: true}
        - {site_key: b, is_training_site: true, is_test_site: false}
        - {site_key: c, is_training_site: true, is_test_site: false}

  - name: icu_sites_leave_out_a_site_with_no_role
    model: int_icu_sites
    given:
      - *three_sites
      - input: ref('littlefox', 'input_site_roles')
        rows: [{site: b, split: train}, {site: c, split: test}]
    expect:
      rows:
        - {site_key: a, is_training_site: false, is_test_site: false}
        - {site_key: b, is_training_site: true, is_test_site: false}
        - {site_key: c, is_training_site: false, is_test_site: true}

  - name: icu_stays_cover_their_stated_or_recorded_hours
    model: int_icu_stays
    given:
      - input: ref('littlefox', 'int_icu_stay_rows')
        format: csv
        rows: |
          stay_id,site_key,age,start_hour,end_hour
          stated,a,35,0,48
          late_start,a,35.5,6,20.5
          recorded,b,75,,
          labelled,b,75.1,,
          empty,b,,,
          mistyped,b,,,
          sparse,b,,,
          elsewhere,c,45,0,48
      - input: ref('littlefox', 'int_icu_sites')
        rows:
          - {site_key: a, is_training_site: true, is_test_site: false}
          - {site_key: b, is_training_site: false, is_test_site: true}
          - {site_key: c, is_training_site: false, is_test_site: false}
      - &holdout
        input: ref('littlefox', 'int_icu_design')
        rows: [{design: holdout, has_folds: false}]
      - input: ref('littlefox', 'int_icu_coverage')
        format: csv
        rows: |
          stay_id,first_elapsed,last_elapsed
          stated,3,4
          recorded,2.9,7
          recorded,5,9.2
          labelled,1,2
          mistyped,0.5,4000
          sparse,0,100
      - input: ref('littlefox', 'input_measurements')
        format: csv
        rows: |
          stay_id,elapsed
          mistyped,0.5
          mistyped,11.5
          mistyped,4000
          sparse,0
          sparse,100
      - input: ref('littlefox', 'input_labels')
        rows: [{stay_id: labelled, elapsed: 5}, {stay_id: empty, elapsed: null}]
    expect:
      format: csv
      rows: |
        stay_id,split,age_group,first_hour,last_hour
        stated,train,≤35,0,47
        late_start,train,35-45,6,20
        recorded,test,65-75,2,9
        labelled,test,>75,1,5
        empty,,unknown,0,-1
        mistyped,test,unknown,0,11
        sparse,test,unknown,0,100
        elsewhere,,35-45,0,47

  - name: icu_stays_of_a_training_patient_are_not_tested_on
    model: int_icu_stays
    given:
      - input: ref('littlefox', 'int_icu_stay_rows')
        format: csv
        rows: |
          stay_id,person_id,site_key,end_hour
          first,ann,a,24
          transferred,ann,b,24
          other,bob,b,24
      - input: ref('littlefox', 'int_icu_sites')
        rows: [{site_key: a, is_training_site: true, is_test_site: false}, {site_key: b, is_training_site: false, is_test_site: true}]
      - *holdout
      - input: ref('littlefox', 'int_icu_coverage')
        rows: []
      - input: ref('littlefox', 'input_measurements')
        rows: []
      - input: ref('littlefox', 'input_labels')
        rows: []
    expect:
      rows: [{stay_id: first, split: train}, {stay_id: transferred, split: null}, {stay_id: other, split: test}]

  - name: icu_hours_average_values_and_sum_urine
    model: int_icu_hourly_totals
    given:
      - &results
        input: ref('littlefox', 'int_icu_results')
        format: sql
        rows: |
          select 's' as stay_id, '' as unit, false as is_outside_stay, cast(null as string) as source_file, listed.*
          from (
              values
              (1, 0.99e0, 'pH', 7.25e0, null), (2, 0.5, 'pH', 7.5, null), (3, 1, 'pH', 8, null),
              (4, 48, 'pH', 7.4, null), (5, 48.02, 'pH', 7.4, null), (6, -0.1, 'pH', 7.4, null),
              (7, 2, 'pH', 735, null), (8, 2, 'pH', null, null), (9, 2, null, 7.4, null), (10, 3, 'pH', null, 'clotted'),
              (11, 0, 'Urine', 1200, null), (12, 0, 'Urine', -1000, null), (13, 1, 'Urine', -50, null),
              (14, 0.5, 'pH', 7.5, null)
          ) as listed (source_row, elapsed, name, value, value_text)
      - &one_stay
        input: ref('littlefox', 'int_icu_stays')
        rows: [{stay_id: s, stay_number: 1, site_number: 1, first_hour: 0, last_hour: 47}]
      - &series
        input: ref('littlefox', 'int_icu_series')
        format: sql
        rows: |
          select
              1 as site_number, '' as unit, 1e0 as factor, 0e0 as addend, false as is_categorical,
              false as has_disjoint_range, listed.*
          from (values ('pH', 0, 6.3, 6.3, 8), ('Urine', 1, -5000, 0, 5000)) as listed (name, position, entry_low, low, high)
      - &no_categories
        input: ref('littlefox', 'int_icu_categories')
        rows: []
      - input: ref('littlefox', 'int_icu_variable_names')
        rows: [{position: 0, hourly: mean, low: 6.3}, {position: 1, hourly: sum, low: 0}]
    expect:
      format: csv
      rows: |
        hour,position,measurement_count,value
        0,0,3,7.416666666666667
        1,0,1,8
        47,0,1,7.4
        3,0,1,
        0,1,2,200
        1,1,1,

  - name: icu_measurements_are_rejected_with_a_reason
    model: int_icu_exceptions
    given:
      - *results
      - *one_stay
      - *series
      - *no_categories
      - input: ref('littlefox', 'int_icu_coverage')
        rows: [{stay_id: s, measurement_count: 14}]
      - input: ref('littlefox', 'int_icu_hourly_totals')
        rows:
          - {stay_number: 1, hour: 0, position: 0, measurement_count: 3}
          - {stay_number: 1, hour: 0, position: 1, measurement_count: 2}
    expect:
      format: csv
      rows: |
        source_row,reason_id
        1,
        2,
        5,after_stay
        6,before_stay
        7,implausible_value
        8,invalid_value
        9,missing_variable
        14,duplicate_row

  - name: icu_labels_are_rejected_with_a_reason
    model: int_icu_labels
    given:
      - input: ref('littlefox', 'input_labels')
        format: csv
        rows: |
          source_row,stay_id,task,elapsed,label
          1,s,Mortality,,1
          2,s,readmission,,0
          3,s,readmission,,1
          4,other,mortality,,1
          5,s,delirium,,
          6,s,aki,2.5,1
          7,s,aki,,1
          8,s,aki,30,1
      - input: ref('littlefox', 'int_icu_stays')
        rows: [{stay_id: s, first_hour: 0, last_hour: 9}]
    expect:
      format: csv
      rows: |
        source_row,task,hour,reason_id
        1,mortality,,
        2,readmission,,conflicting_labels
        3,readmission,,conflicting_labels
        4,mortality,,unknown_stay
        5,delirium,,invalid_label
        6,aki,2,
        7,aki,,invalid_time
        8,aki,9,after_stay

  - name: icu_landmark_keeps_stays_still_at_risk
    model: int_icu_landmark_labels
    overrides:
      macros: {littlefox.get_parameter: 2}
    given:
      - input: ref('littlefox', 'icu_hourly_labels')
        format: csv
        rows: |
          stay_id,task,hour,label
          later,sepsis_hourly,1,0
          later,sepsis_hourly,2,1
          never,sepsis_hourly,1,0
          never,sepsis_hourly,2,0
          already,sepsis_hourly,1,1
          already,sepsis_hourly,2,1
          left,sepsis_hourly,1,0
          arrived_late,sepsis_hourly,2,0
      - input: ref('littlefox', 'int_icu_labels')
        rows: []
    expect:
      rows:
        - {stay_id: later, task: sepsis_landmark, label: 1}
        - {stay_id: never, task: sepsis_landmark, label: 0}

  - name: icu_values_are_standardised_by_the_training_statistics
    model: int_icu_standardised
    overrides:
      macros:
        littlefox.list_model_inputs: [{name: hr, column: hr, position: 0}]
    given:
      - input: ref('littlefox', 'int_icu_scales')
        rows:
          - {fold: 0, position: 0, mean: 80, sd: 10}
          - {fold: 0, position: 1, mean: 7, sd: 1}
          - {fold: 1, position: 0, mean: 60, sd: 5}
      - input: ref('littlefox', 'icu_splits')
        rows: [{split: train, fold: 0, role: train, stay_id: s}, {split: test_1, fold: 1, role: test, stay_id: s}]
      - input: ref('littlefox', 'int_icu_scenario_hourly')
        format: sql
        rows: |
          select 'observed' as scenario, 'any' as role, 's' as stay_id, hours.*
          from (values (0, 65e0, 1), (1, null, 0)) as hours (hour, hr, hr_observed)
    expect:
      rows:
        - {split: train, hour: 0, hr: -1.5}
        - {split: train, hour: 1, hr: null}
        - {split: test_1, hour: 0, hr: 1}
        - {split: test_1, hour: 1, hr: null}
