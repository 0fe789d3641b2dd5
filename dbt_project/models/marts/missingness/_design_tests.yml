unit_tests:
  - name: icu_a_split_by_date_tests_on_the_latest_share
    model: int_icu_design
    overrides:
      vars: {littlefox_icu_design: by_date, littlefox_icu_test_share: 0.4, littlefox_owns_warehouse: false}
    given:
      - input: ref('littlefox', 'int_icu_stay_rows')
        format: csv
        rows: |
          site_key,admitted_on
          a,2020-01-01
          a,2020-02-01
          a,2020-03-01
          a,2020-04-01
          a,2020-05-01
          a,
          unused,2021-01-01
      - input: ref('littlefox', 'int_icu_sites')
        rows: [{site_key: a, is_pooled_site: true}, {site_key: unused, is_pooled_site: false}]
    expect:
      rows: [{design: by_date, test_from: 2020-04-01, error_message: null}]

  - name: icu_a_split_by_date_keeps_a_patient_on_one_side
    model: int_icu_stays
    given:
      - input: ref('littlefox', 'int_icu_stay_rows')
        format: csv
        rows: |
          stay_id,person_id,site_key,end_hour,admitted_on
          before,ann,a,24,2020-03-31
          readmitted,ann,a,24,2020-05-01
          on_the_day,bob,a,24,2020-04-01
          undated,cy,a,24,
      - input: ref('littlefox', 'int_icu_sites')
        rows: [{site_key: a, is_pooled_site: true}]
      - input: ref('littlefox', 'int_icu_design')
        rows: [{design: by_date, has_folds: false, test_from: 2020-04-01}]
      - {input: "ref('littlefox', 'int_icu_coverage')", rows: []}
      - {input: "ref('littlefox', 'input_measurements')", rows: []}
      - {input: "ref('littlefox', 'input_labels')", rows: []}
    expect:
      rows:
        - {stay_id: before, split: train, is_tested: false}
        - {stay_id: readmitted, split: null, is_tested: false}
        - {stay_id: on_the_day, split: test, is_tested: true}
        - {stay_id: undated, split: null, is_tested: false}

  - name: icu_a_fold_trains_on_no_patient_of_its_site
    model: icu_splits
    given:
      - input: ref('littlefox', 'int_icu_stays')
        format: csv
        rows: |
          stay_id,site,draw,split
          ann_a,a,1,train
          ann_b,b,1,train
          bob,a,2,train
          cy,b,3,train
      - input: ref('littlefox', 'int_icu_design')
        rows: [{design: leave_one_site_out, has_folds: true}]
      - {input: "ref('littlefox', 'int_icu_labels')", rows: []}
    expect:
      format: csv
      rows: |
        split,stay_id
        train,ann_a
        train,ann_b
        train,bob
        train,cy
        test_1,ann_a
        test_1,bob
        train_1,cy
        test_2,ann_b
        test_2,cy
        train_2,bob

  - name: icu_the_window_shortens_where_most_stays_are_under_a_day
    model: icu_tasks
    overrides:
      vars: {littlefox_window_hours: auto, littlefox_owns_warehouse: false}
    given:
      - input: ref('littlefox', 'int_icu_stays')
        format: csv
        rows: |
          split,last_hour
          train,2
          train,11
          train,17
          train,47
          test,99
          test,99
      - input: ref('littlefox', 'int_icu_labels')
        rows: [{task: mortality, split: train}, {task: shock, split: train, hour: 1}]
      - {input: "ref('littlefox', 'int_icu_landmark_labels')", rows: []}
    expect:
      rows: [{task: mortality, input_hours: 12}, {task: shock, input_hours: null}]

  - name: icu_added_observations_never_come_from_a_later_hour_of_an_hourly_task
    model: icu_scenario_observations
    given:
      - input: ref('littlefox', 'icu_examples')
        rows: [{task: shock, stay_id: s, hour: 2}]
      - input: ref('littlefox', 'icu_tasks')
        rows: [{task: shock, kind: hourly}]
      - input: ref('littlefox', 'int_icu_stays')
        rows: [{stay_id: s, stay_number: 1, first_hour: 0}]
      - input: ref('littlefox', 'icu_variables')
        rows:
          - {variable: hr, position: 0, is_model_input: true, hourly: mean, mean: 80}
          - {variable: urine, position: 1, is_model_input: true, hourly: sum, mean: 100}
      - input: ref('littlefox', 'int_icu_observations')
        format: csv
        rows: |
          stay_number,position,hour,value
          1,0,1,120
          1,0,3,150
          1,1,1,50
      - {input: "ref('littlefox', 'int_icu_thinning')", rows: []}
      - {input: "ref('littlefox', 'int_icu_shift_scenarios')", rows: []}
    expect:
      format: csv
      rows: |
        scenario,variable,hour,value
        observed,hr,1,120
        observed,urine,1,50
        repeated,hr,1,120
        repeated,hr,2,120
        repeated,urine,1,50
        complete,hr,0,80
        complete,hr,1,120
        complete,hr,2,120
        complete,urine,1,50
