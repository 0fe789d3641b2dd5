unit_tests:
  - name: index_dates_are_the_first_outcome_and_the_last_day_observed
    model: int_index_dates
    overrides:
      # The rows are worked for these settings, whatever the project is being built with.
      vars: &settings
        littlefox_design: matched
        littlefox_history: before_index
        littlefox_min_age: 55
        littlefox_start_date: "2000-01-01"
        littlefox_lookback_days: 0
        littlefox_min_prior_days: 0
        littlefox_gap_days: 0
        littlefox_min_outcome_codes: 1
        littlefox_control_ratio: 1
        littlefox_finding_control_ratio: 4
    given:
      - input: ref('littlefox', 'int_person_records')
        format: csv
        rows: |
          person_id,first_outcome,first_record,last_record,last_visit,death_date
          case,2012-05-01,2005-01-01,2019-01-01,2019-01-01,
          control,,2006-01-01,2018-03-01,2018-03-01,
      - input: ref('littlefox', 'int_observed_periods')
        format: csv
        rows: |
          person_id,observed_from,observed_to
          case,2001-01-01,2009-12-31
          case,2011-01-01,2013-12-31
          control,2001-01-01,2014-01-01
          control,2016-01-01,2018-03-01
    expect:
      format: csv
      rows: |
        person_id,is_case,index_date,observed_from
        case,true,2012-05-01,2011-01-01
        control,false,2018-03-01,2016-01-01

  - name: a_controls_index_date_in_the_papers_design_is_the_last_visit
    model: int_index_dates
    overrides:
      vars: {<<: *settings, littlefox_design: paper}
    given:
      - input: ref('littlefox', 'int_person_records')
        rows: [{person_id: control, first_record: 2006-01-01, last_record: 2018-03-01, last_visit: 2017-02-01}]
      - input: ref('littlefox', 'int_observed_periods')
        rows: [{person_id: control, observed_from: 2001-01-01, observed_to: 2020-01-01}]
    expect:
      rows: [{person_id: control, index_date: 2017-02-01}]

  - name: each_person_leaves_at_the_first_step_they_fail
    model: int_candidates
    overrides:
      vars: {<<: *settings, littlefox_min_outcome_codes: 2, littlefox_min_prior_days: 30}
    given:
      - input: ref('littlefox', 'int_index_dates')
        format: csv
        rows: |
          person_id,is_case,birth_year,first_outcome,outcome_dates,index_date,first_history,observed_from,observed_to,last_record
          just_55,true,1955,2010-01-31,2,2010-01-31,2010-01-30,2010-01-01,2020-01-01,2020-01-01
          prevalent,true,1930,1999-12-31,2,1999-12-31,2001-01-01,2000-01-01,2020-01-01,2020-01-01
          one_code,true,1930,2010-01-31,1,2010-01-31,2001-01-01,2000-01-01,2020-01-01,2020-01-01
          only_54,true,1956,2010-12-31,2,2010-12-31,2001-01-01,2000-01-01,2020-01-01,2020-01-01
          days_29,true,1930,2010-01-30,2,2010-01-30,2010-01-01,2010-01-01,2020-01-01,2020-01-01
          same_day,true,1930,2010-01-31,2,2010-01-31,2010-01-31,2000-01-01,2020-01-01,2020-01-01
    expect:
      format: csv
      rows: |
        person_id,left_at_step
        just_55,
        prevalent,2
        one_code,3
        only_54,4
        days_29,5
        same_day,6

  - name: a_control_has_the_same_sex_nearly_the_same_age_and_is_at_risk_on_the_cases_date
    model: int_matches
    overrides:
      vars: *settings
    given:
      - input: ref('littlefox', 'int_risk_periods')
        format: csv
        rows: |
          person_id,sex,birth_year,split,sort_key,observed_from,at_risk_from,at_risk_to,case_date
          case,F,1930,train,1,2001-01-01,2001-01-02,2010-05-31,2010-06-01
          later_case,F,1930,train,2,2001-01-01,2001-01-02,2021-05-31,2021-06-01
          entered_later,F,1930,train,3,2005-01-01,2005-01-02,2020-01-01,
          male,M,1930,train,4,2001-01-01,2001-01-02,2020-01-01,
          left_early,F,1930,train,5,2001-01-01,2001-01-02,2010-05-31,
          no_history_yet,F,1930,train,6,2001-01-01,2010-06-02,2020-01-01,
          other_split,F,1930,test,7,2001-01-01,2001-01-02,2020-01-01,
          two_years_apart,F,1932,train,8,2001-01-01,2001-01-02,2020-01-01,
          three_years_apart,F,1927,train,9,2001-01-01,2001-01-02,2020-01-01,
    expect:
      rows:
        - {person_id: case, match_id: case, control_rank: 0}
        - {person_id: later_case, match_id: case, control_rank: 1}
        - {person_id: entered_later, match_id: case, control_rank: 2}
        - {person_id: two_years_apart, match_id: case, control_rank: 3}
        - {person_id: other_split, match_id: case, control_rank: 4}

  - name: a_matched_set_shares_its_shortest_look_back_and_stops_the_day_before
    model: int_selected__matched
    overrides:
      vars: *settings
    given: &matched_pair
      - input: ref('littlefox', 'int_matches')
        rows:
          - {person_id: case, match_id: case, case_date: 2010-06-01, observed_from: 2001-01-01}
          - {person_id: control, match_id: case, case_date: 2010-06-01, observed_from: 2008-03-01}
      - input: ref('littlefox', 'int_candidates')
        rows: [{person_id: case, is_single_visit: false}, {person_id: control, is_single_visit: false}]
      - input: ref('littlefox', 'int_risk_periods')
        rows: []
    expect:
      rows:
        - {person_id: case, history_start: 2008-03-01, history_end: 2010-05-31}
        - {person_id: control, history_start: 2008-03-01, history_end: 2010-05-31}

  - name: a_set_that_entered_within_a_year_keeps_every_first_visit
    model: int_selected__matched
    overrides:
      vars: *settings
    given:
      - input: ref('littlefox', 'int_matches')
        rows:
          - {person_id: case, match_id: case, case_date: 2010-06-01, observed_from: 2008-02-01}
          - {person_id: control, match_id: case, case_date: 2010-06-01, observed_from: 2008-03-01}
      - input: ref('littlefox', 'int_candidates')
        rows: [{person_id: case, is_single_visit: false}, {person_id: control, is_single_visit: false}]
      - input: ref('littlefox', 'int_risk_periods')
        rows: []
    expect:
      rows: [{person_id: case, history_start: 2008-02-01}, {person_id: control, history_start: 2008-02-01}]

  - name: look_back_and_gap_settings_narrow_the_history
    model: int_selected__matched
    overrides:
      vars: {<<: *settings, littlefox_lookback_days: 365, littlefox_gap_days: 10, littlefox_history: through_index}
    given: *matched_pair
    expect:
      rows:
        - {person_id: case, history_start: 2009-06-01, history_end: 2010-05-22}
        - {person_id: control, history_start: 2009-06-01, history_end: 2010-05-22}

  - name: history_holds_both_ends_of_its_window_and_no_outcome_code
    model: int_history
    config:
      enabled: "{{ (var('littlefox_design') == 'matched') | as_bool }}"
    overrides:
      vars: *settings
    given:
      - input: ref('littlefox', 'int_selected__matched')
        rows: [{member_id: m, person_id: a, history_start: 2008-03-01, history_end: 2010-05-31}]
      - input: ref('littlefox', 'int_coded_diagnoses')
        format: csv
        rows: |
          person_id,code_number,date,is_history
          a,1,2008-02-29,true
          a,2,2008-03-01,true
          a,3,2010-05-31,true
          a,4,2010-06-01,true
          a,5,2009-01-01,false
    expect:
      rows: [{code_number: 2}, {code_number: 3}]
