models:
  - name: input_person_attributes
    description: One row per row of people and column that `littlefox_person_attributes` names.
    columns:
      - {name: person_id, data_type: string, description: The person's id in the source.}
      - {name: attribute, data_type: string, description: The column's name in lower case.}
      - {name: value, data_type: string, description: "The value as text, or null."}
