seeds:
  - name: icu_variable_ranges
    description: >-
      One row per bundled variable. The ranges are model-written from physiology, and wide enough to hold any value
      that a living patient could have.
    config:
      # Macros are not available here, so this restates is_enabled.
      enabled: &enabled >-
        {{ ((var('littlefox_missingness_source') or var('littlefox_stays') or project_name == 'littlefox' or 'none') != 'none')
        | as_bool }}
      tags: missingness
      column_types:
        variable: &string "{{ 'text' if target.type == 'postgres' else 'string' }}"
        description: *string
        unit: *string
        low: &double "{{ 'float8' if target.type == 'postgres' else 'double' }}"
        high: *double
        typical_low: *double
        typical_high: *double
        hourly: *string
        is_model_input: boolean
    columns:
      - name: variable
        description: The variable. Invasive and non-invasive pressures share one.
      - name: description
        description: What is measured.
      - name: unit
        description: The unit of the ranges, to which values are converted.
      - name: low
        description: The lowest plausible value.
      - name: high
        description: The highest plausible value.
      - name: typical_low
        description: The lower end of the range of most ICU stays. It is used only to detect another unit.
      - name: typical_high
        description: The upper end of that range.
      - name: hourly
        description: How an hour's measurements combine, mean or sum.
      - name: is_model_input
        description: False for a treatment, which is not a measurement of the patient.

  - name: icu_variable_names
    description: One row per name, LOINC code or MIMIC-IV item of a bundled variable. The list is model-written.
    config:
      enabled: *enabled
      tags: missingness
      column_types: {name: *string, variable: *string, column_name: *string}
    columns:
      - name: name
        description: The name, which is matched without case, spaces or punctuation.
      - name: variable
        description: The variable, as in icu_variable_ranges.
      - name: column_name
        description: Its column in the wide tables, if all of its names in a source agree on one.

  - name: icu_units
    description: One row per spelling of a unit. Units of one quantity are convertible for any variable.
    config:
      enabled: *enabled
      tags: missingness
      column_types: {unit: *string, quantity: *string, scale: *double}
    columns:
      - name: unit
        description: The spelling, which is matched as the macro normalize_unit describes.
      - name: quantity
        description: What the unit measures.
      - name: scale
        description: Its size, relative to the other units of the quantity.

  - name: icu_unit_conversions
    description: >-
      One row per bundled variable and other unit in which hospitals report it. The factors are model-written, from
      molar masses and the definitions of the units.
    config:
      enabled: *enabled
      tags: missingness
      column_types:
        {variable: *string, unit: *string, factor: *double, addend: *double, max_share: *double, is_default: boolean}
    columns:
      - name: variable
        description: The variable, as in icu_variable_ranges.
      - name: unit
        description: The other unit, as in icu_units.
      - name: factor
        description: A value in this unit is the value in the bundled unit times `factor`, plus `addend`.
      - name: addend
        description: See `factor`.
      - name: max_share
        description: >-
          The share of stays that may have a value that is typical only in this unit, before values without a unit
          stop the build. Null where the units cannot be distinguished.
      - name: is_default
        description: Whether an implausible value without a unit is read in this unit, as FiO2 50 is read as 50%.

  - name: icu_reject_reasons
    description: One row per reason for rejecting a row of stays, measurements or labels.
    config:
      enabled: *enabled
      tags: missingness
      column_types: {reason_id: *string, reason: *string}
    columns:
      - name: reason_id
        description: The identifier that models and checks use.
      - name: reason
        description: Its description.
