models:
  - name: int_icu_stay_rows
    description: One row per input stay row, normalised, with the reason if it is rejected.

  - name: int_icu_sites
    description: >-
      One row per site, with whether the study trains and tests on it. A site that does both is split by stay.

  - name: int_icu_results
    description: One row per input measurement, with the number and the unit parsed from a textual result.

  - name: int_icu_coverage
    description: "One row per stay, name and unit: how many measurements there are, when, and over what range."

  - name: int_icu_stays
    description: >-
      One row per usable stay, with its hours and its split, which is null if it is excluded. Long tables carry
      stay_number, which is cheaper than the id.

  - name: int_icu_variable_names
    description: One row per name in the source, with its variable and its plausible range.

  - name: int_icu_bundled_units
    description: One row per bundled variable and unit that converts to it.

  - name: int_icu_series
    description: One row per site, name and unit, with the conversion to the variable's unit and the plausible range.

  - name: int_icu_categories
    description: One row per category of a categorical variable in the training stays, with its code.

  - name: int_icu_unit_errors
    description: One row per name that has an unknown unit, looks like another unit, or loses values to its range.

  - name: int_icu_scale_errors
    description: One row per name that is not bundled and has values on two scales.

  - name: int_icu_leak_errors
    description: One row per name that looks like an identifier or a label.

  - name: int_icu_hourly_totals
    description: One row per stay, hour and variable observed, with duplicates still counted.

  - name: int_icu_exceptions
    description: >-
      One row per rejected measurement, with its reason. An hour with a duplicate also has its other rows here, with no
      reason, from which its value is computed again.

  - name: int_icu_observations
    description: One row per stay, hour and variable observed, for every variable.

  - name: int_icu_value_counts
    description: One row per variable, site, split and hourly value. Moments and quantiles are read from it.

  - name: int_icu_labels
    description: One row per input label, with its hour, and the reason if it is rejected.

  - name: int_icu_landmark_labels
    description: One row per landmark task and stay that is still at risk at the landmark.

  - name: int_icu_preconditions
    description: The error messages, if the study is infeasible or its variables are invalid. Any stops the build.

  - name: int_icu_shift_scenarios
    description: One row per shift mechanism and rate.

  - name: int_icu_thinning
    description: One row per test observation, with the lowest rate at which each thinning mechanism drops it.

  - name: int_icu_scenario_hourly
    description: One row per scenario, stay and hour, with the columns of icu_hourly.

  - name: int_icu_standardised
    description: One row per scenario, stay and hour, standardised by the training stays and not yet filled.

  - name: int_icu_descriptors
    description: One row per stay, with the rank of its ICU type among the training stays.

  - name: int_icu_design
    description: One row, with the design that `split` and the data select. It stops the build if they conflict.

  - name: int_icu_scales
    description: One row per fold and model input, with the mean and standard deviation of the fold's training stays.

  - name: int_icu_resolved_names
    description: One row per variable name in the source, with its bundled variable and its rules.

  - name: int_icu_variable_groups
    description: >-
      One row per variable, with its position and type. Like every model with the tag `fitted`, it depends on the
      training stays, so it is saved with the trained models and `littlefox predict` restores it.

  - name: int_icu_source_units
    description: One row per site, variable name and unit, with the unit that its values are taken to be in.

  - name: int_icu_target_units
    description: One row per variable, with its most frequent unit in training.
