unit_tests:
  - name: icu_statistics_come_from_training_stays_only
    description: The training values 70, 70, 90 and 90 have mean 80 and standard deviation 10. Two more hours have no number.
    model: icu_variables
    given:
      - input: ref('littlefox', 'int_icu_variable_names')
        format: csv
        rows: |
          name,name_key,variable_key,position,is_eligible_input
          EtCO2,etco2,etco2,0,true
          HR,hr,hr,1,true
          MechVent,mechvent,mechvent,2,false
      - input: ref('littlefox', 'int_icu_series')
        rows: []
      - input: ref('littlefox', 'int_icu_value_counts')
        format: csv
        rows: |
          position,split,value,hours
          0,test,35,9
          1,train,70,2
          1,train,90,2
          1,train,,2
          1,test,200,50
          2,train,1,2
      - input: ref('littlefox', 'icu_stays')
        rows: [{split: train, hours: 8}, {split: test, hours: 50}]
    expect:
      format: csv
      rows: |
        variable,name,is_model_input,mean,sd,measuring_rate
        etco2,EtCO2,false,,,0
        hr,HR,true,80,10,0.75
        mechvent,MechVent,false,1,0,0.25

  - name: icu_hours_with_nothing_measured_keep_their_row
    model: icu_hourly
    overrides:
      macros:
        littlefox.list_model_inputs: &only_hr [{name: hr, column: hr, position: 0}]
    given:
      - input: ref('littlefox', 'int_icu_preconditions')
        rows: []
      - input: ref('littlefox', 'int_icu_stays')
        rows:
          - {stay_number: 1, stay_id: kept, split: train, first_hour: 3, last_hour: 6}
          - {stay_number: 2, stay_id: left_out, split: null, first_hour: 0, last_hour: 1}
      - input: ref('littlefox', 'int_icu_observations')
        rows:
          - {stay_number: 1, hour: 4, position: 0, value: 0}
          - {stay_number: 1, hour: 5, position: 1, value: 7}
          - {stay_number: 1, hour: 6, position: 0, value: null}
    expect:
      format: csv
      rows: |
        stay_id,hour,hr,hr_observed
        kept,3,,0
        kept,4,0,1
        kept,5,,0
        kept,6,,1

  - name: icu_values_are_carried_forward_within_a_stay
    model: icu_scenario_inputs
    overrides:
      macros:
        littlefox.list_model_inputs: *only_hr
    given:
      - input: ref('littlefox', 'int_icu_standardised')
        format: sql
        rows: |
          select 'observed' as scenario, 'test' as split, hours.*
          from (
              values
              ('a', 5, null, 0), ('a', 6, 1.5e0, 1), ('a', 7, null, 0), ('a', 8, null, 1), ('a', 9, -1e0, 1),
              ('b', 0, null, 0)
          ) as hours (stay_id, hour, hr, hr_observed)
    expect:
      format: csv
      rows: |
        stay_id,hour,hr,hr__filled,hr__since
        a,5,0,0,1
        a,6,1.5,1.5,0
        a,7,0,1.5,1
        a,8,0,1.5,0
        a,9,-1,-1,0
        b,0,0,0,1

  - name: icu_missingness_is_a_share_of_all_hours
    model: icu_missingness_rates
    given:
      - input: ref('littlefox', 'int_icu_stays')
        format: csv
        rows: |
          stay_number,split,site,age_group,icu_type,first_hour,last_hour
          1,train,a,>75,medical,0,3
          2,train,a,>75,surgical,2,5
      - input: ref('littlefox', 'int_icu_observations')
        rows: [{stay_number: 1, position: 0}, {stay_number: 1, position: 0}]
      - input: ref('littlefox', 'icu_variables')
        rows: [{variable: hr, position: 0}]
    expect:
      format: csv
      rows: |
        subgroup,stays,stays_observed,hours,hours_observed,missing_rate
        all,2,1,8,2,0.75
        >75,2,1,8,2,0.75
        medical,1,1,4,2,0.5
        surgical,1,0,4,0,1
