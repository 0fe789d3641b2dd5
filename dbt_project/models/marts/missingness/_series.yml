models:
  - name: icu_variables
    description: One row per variable in the source.
    columns:
      - name: variable
        data_type: string
        description: A safe identifier made from the name, and the variable's column in the wide tables.
      - name: name
        data_type: string
        description: The name in the source.
      - name: position
        data_type: int
        description: The order of the columns, from 0.
      - name: is_model_input
        data_type: boolean
        description: >-
          Whether models see it. A variable never observed in the training stays is no input, nor is MechVent.
      - name: mean
        data_type: &double "{{ 'float8' if target.type == 'postgres' else 'double' }}"
        description: The mean of its hourly values in the training stays.
      - name: sd
        data_type: *double
        description: Their population standard deviation.
      - name: measuring_rate
        data_type: *double
        description: The share of the training stays' hours in which it is observed.
      - name: description
        data_type: string
        description: What it is, for a bundled variable.
      - name: unit
        data_type: string
        description: The unit of its values, where known.
      - name: low
        data_type: *double
        description: The lowest plausible value. Null is no limit.
      - name: high
        data_type: *double
        description: The highest plausible value. Null is no limit.
      - name: hourly
        data_type: string
        description: How an hour's measurements combine, mean or sum, or max for a categorical variable.
      - name: bundled_variable
        data_type: string
        description: The bundled variable that its names denote, which is the same in every source.
      - name: is_categorical
        data_type: boolean
        description: Whether its values are the frequency ranks of text categories in the training stays.

  - name: icu_observations
    description: One row per stay, hour and model input observed.
    columns:
      - name: stay_id
        data_type: string
        description: The stay.
      - name: hour
        data_type: int
        description: Whole hours from ICU admission, counted from 0.
      - name: variable
        data_type: string
        description: The variable, as in icu_variables.
      - name: value
        data_type: *double
        description: The mean of the hour's plausible values, or their sum for urine. Null if the result is no number.

  - name: icu_hourly
    description: >-
      One row per stay and hour. Each model input has two more columns, such as `hr` (null if absent or no
      number) and `hr_observed` (1 or 0).
    columns:
      - name: stay_id
        description: The stay.
      - name: hour
        description: Whole hours from ICU admission, counted from 0.

  - name: icu_model_inputs
    description: >-
      One row per stay and hour: icu_hourly with each value standardised by the training stays' mean and standard
      deviation, then filled with zero.
    columns:
      - name: stay_id
        description: The stay.
      - name: hour
        description: Whole hours from ICU admission, counted from 0.

  - name: icu_missingness_rates
    description: One row per variable, site and subgroup, for every variable in the source.
    columns:
      - name: variable
        data_type: string
        description: The variable, as in icu_variables.
      - name: site
        data_type: string
        description: The site.
      - name: grouping
        quote: true
        data_type: string
        description: all, age_group or icu_type.
      - name: subgroup
        data_type: string
        description: The age group or ICU type, or all.
      - name: stays
        data_type: bigint
        description: Stays in the subgroup.
      - name: stays_observed
        data_type: bigint
        description: Those in which the variable is ever observed.
      - name: hours
        data_type: bigint
        description: Hours in the subgroup.
      - name: hours_observed
        data_type: bigint
        description: Those in which the variable is observed.
      - name: missing_rate
        data_type: *double
        description: The share of hours in which it is not.

  - name: icu_variable_sites
    description: >-
      One row per variable and site, with its scale and how often it is measured. The quantiles are of hourly values
      together with implausible ones, and are null where there are none.
    columns:
      - name: variable
        data_type: string
        description: The variable, as in icu_variables.
      - name: site
        data_type: string
        description: The site.
      - name: is_training_site
        data_type: boolean
        description: Whether the site has training stays.
      - name: stays
        data_type: bigint
        description: Stays at the site.
      - name: stays_observed
        data_type: bigint
        description: Those in which the variable is ever observed.
      - name: hours
        data_type: bigint
        description: Hours at the site.
      - name: hours_observed
        data_type: bigint
        description: Those in which the variable is observed.
      - name: measuring_rate
        data_type: *double
        description: hours_observed over hours.
      - name: implausible
        data_type: bigint
        description: Measurements outside the plausible range.
      - name: p05
        data_type: *double
        description: The 5th percentile.
      - name: p25
        data_type: *double
        description: The lower quartile.
      - name: median
        data_type: *double
        description: The median.
      - name: p75
        data_type: *double
        description: The upper quartile.
      - name: p95
        data_type: *double
        description: The 95th percentile.
      - name: share_outside_training
        data_type: *double
        description: >-
          The share of values outside the training stays' 1st to 99th percentile. It is at most about 0.02 at a site
          like the training site.
      - name: hours_without_value
        data_type: bigint
        description: The observed hours that have no numeric value.
