models:
  - name: input_stays
    description: One row per ICU stay, as the source gives it. Only stay_id is required; unreadable values are null.
    columns:
      - name: stay_id
        data_type: string
        description: The stay.
      - name: person_id
        data_type: string
        description: The patient. A patient's stays share a fold, and a side of a seeded split.
      - name: site
        data_type: string
        description: The hospital or data set. Null in every row means that there is one site.
      - name: age
        data_type: &double "{{ 'float8' if target.type == 'postgres' else 'double' }}"
        description: Years at admission.
      - name: sex
        data_type: string
        description: The sex, in any form that the macro parse_sex reads. Anything else is unknown.
      - name: icu_type
        data_type: string
        description: The kind of unit.
      - name: height
        data_type: *double
        description: Centimetres.
      - name: prior_hours
        data_type: *double
        description: Hours in hospital before ICU admission.
      - name: length_of_stay
        data_type: *double
        description: Days from ICU admission to leaving hospital.
      - name: start_hour
        data_type: *double
        description: When the record starts, in hours from ICU admission. Null means at its first measurement.
      - name: end_hour
        data_type: *double
        description: When the record ends, in hours from ICU admission. Null means at its last measurement.
      - name: admitted_on
        data_type: date
        description: The date of ICU admission, where the source has one.
      - name: source_file
        data_type: string
        description: The file that the row came from, where known.
      - name: source_row
        data_type: bigint
        description: Its line in that file, where known.

  - name: input_measurements
    description: One row per measurement, as the source gives it.
    columns:
      - name: stay_id
        data_type: string
        description: The stay.
      - name: elapsed
        data_type: *double
        description: Hours from ICU admission.
      - name: variable
        data_type: string
        description: What was measured, in the source's words.
      - name: value
        data_type: *double
        description: The result, if it is a number.
      - name: value_text
        data_type: string
        description: The result, if it is not a number, such as HEMOLYZED, 45% or a category.
      - name: unit
        data_type: string
        description: The unit, where known. `bundled` is the unit of the bundled range, and disables the checks of units.
      - name: is_outside_stay
        data_type: boolean
        description: Whether a source of whole patient histories has the row outside every ICU stay.
      - name: source_file
        data_type: string
        description: The file that the row came from, where known.
      - name: source_row
        data_type: bigint
        description: Its line in that file, where known.

  - name: input_labels
    description: One row per stay and task, or per stay, task and time for an hourly task.
    columns:
      - name: stay_id
        data_type: string
        description: The stay.
      - name: task
        data_type: string
        description: The outcome's name.
      - name: elapsed
        data_type: *double
        description: Hours from ICU admission for an hourly task, and null for a whole-stay task.
      - name: label
        data_type: int
        description: 1 or 0.
      - name: source_file
        data_type: string
        description: The file that the row came from, where known.
      - name: source_row
        data_type: bigint
        description: Its line in that file, where known.

  - name: input_site_roles
    description: One row per site and role that the study names. It is empty when the default split applies.
    columns:
      - name: site
        data_type: string
        description: The site.
      - name: split
        data_type: string
        description: train or test.

  - name: input_variable_rules
    description: The study's rules for variables, with one more row for each site's unit and each conversion.
    columns:
      - name: name
        data_type: string
        description: The variable, in the source's words.
      - name: low
        data_type: *double
        description: The lowest plausible value.
      - name: high
        data_type: *double
        description: The highest plausible value.
      - name: hourly
        data_type: string
        description: mean or sum.
      - name: variable
        data_type: string
        description: The variable that the name denotes.
      - name: is_included
        data_type: boolean
        description: False excludes the variable. True confirms that it is no identifier or label.
      - name: site
        data_type: string
        description: The site to which `unit` applies. Null is every site.
      - name: unit
        data_type: string
        description: The unit of the rows that state none, or with `factor` the unit to convert from.
      - name: factor
        data_type: *double
        description: What a value in `unit` is multiplied by to give the variable's unit.
