models:
  - name: int_people
    description: One row per input person, with a normalised sex and the reason if it is rejected.
  - name: int_diagnoses
    description: One row per input diagnosis, with the reason if it is rejected.
  - name: int_duplicate_diagnoses
    description: One row per row of int_diagnoses that repeats an earlier one. Models that count records subtract these.
  - name: int_duplicate_visits
    description: One row per row of int_visits that repeats an earlier one.
  - name: int_visits
    description: One row per input visit, with the reason if it is rejected.
  - name: int_observation_periods
    description: One row per input period, with the reason if it is rejected.
  - name: int_person_records
    description: One row per kept person, with the first and last dates of their records.
  - name: int_index_dates
    description: One row per kept person, with their time under observation and their index date.
  - name: int_candidates
    description: One row per kept person, with the step at which they leave the cohort's selection, if they do.
  - name: int_date_range
    description: One row, with the latest date that a record can have.
  - name: int_observed_periods
    description: One row per run of adjacent or overlapping periods. A person with none is observed from first to last record.
  - name: int_risk_periods
    description: One row per observed period of an eligible person, with the dates on which they can be a control.
  - name: int_matches
    description: One row per case or control of a matched set.
  - name: int_cohort_members
    description: One row per member of either cohort.
  - name: int_selected__matched
    description: One row per selected member of the matched design, with their history window.
  - name: int_selected__paper
    description: One row per case and sampled control of the paper's design, with their history window.
  - name: int_history
    description: One row per spelling in a selected person's history window.
  - name: int_members
    description: One row per member, with their index and draw keys.
  - name: int_member_blocks
    description: One row per block that a member has, with the member's draw keys.
  - name: int_member_words
    description: One row per nonzero word of a member's recorded blocks.
