models:
  - name: member_attributes
    description: One row per person in the findings' cohort and column of people, among the covariates and subgroups, in which they have a value.
    columns:
      - {name: person_id, data_type: string, description: The person's id in the source.}
      - {name: attribute, data_type: string, description: The column's name in lower case.}
      - {name: value, data_type: string, description: The value as text. Null where the person's duplicate rows disagree.}
