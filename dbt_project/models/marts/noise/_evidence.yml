models:
  - name: chart_review
    description: One row per person and block in `correction.chart_review`, whether or not the person is in the cohort.
    columns:
      - {name: person_id, data_type: string, description: The reviewed person.}
      - {name: block_id, data_type: string, description: "A block of `code_blocks`, or `outcome`."}
      - {name: is_present, data_type: boolean, description: Whether the chart shows it.}

  - name: error_rate_evidence
    description: One row per subgroup level, block and group that `noise.error_rates` covers, with the distribution of each rate.
    columns:
      - {name: subgroup, data_type: string, description: "A column of people, or empty for the whole cohort."}
      - {name: level, data_type: string, description: "A value of that column, or empty."}
      - {name: block_id, data_type: string, description: "A block of `code_blocks`, or `outcome`."}
      - {name: is_case, data_type: boolean, description: The group.}
      - {name: applies_to, data_type: string, description: "The group that the file's row names: `all`, `cases` or `controls`."}
      - {name: sensitivity, data_type: &double "{{ 'float8' if target.type == 'postgres' else 'double' }}", description: The centre of its distribution.}
      - {name: specificity, data_type: *double, description: "The centre of its distribution, or null."}
      - {name: ppv, data_type: *double, description: "The centre of its distribution, or null."}
      - {name: sensitivity_distribution, data_type: string, description: "`beta(a, b)`, or `trapezoidal` with its four corners."}
      - {name: specificity_distribution, data_type: string, description: "In the same form, or null."}
      - {name: ppv_distribution, data_type: string, description: "In the same form, or null."}
      - {name: npv_distribution, data_type: string, description: "In the same form, for the outcome only."}
