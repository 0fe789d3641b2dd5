models:
  - name: input_people
    description: One row per person, as the source gives them.
    columns:
      - {name: person_id, data_type: string, description: The person's id in the source.}
      - {name: birth_year, data_type: int, description: The year of birth.}
      - {name: sex, data_type: string, description: "F, female, woman, M, male or man, in any case. Anything else is unknown."}
      - {name: death_date, data_type: date, description: "The date of death, if any."}
      - &source_file {name: source_file, data_type: string, description: "The file that the row came from, where known."}
      - &source_row {name: source_row, data_type: bigint, description: "Its line in that file, where known."}

  - name: input_diagnoses
    description: One row per recorded diagnosis.
    columns:
      - {name: person_id, data_type: string, description: The person's id in the source.}
      - {name: date, data_type: date, description: The date of the record.}
      - {name: code, data_type: string, description: "The code or codes as written, with or without dots. It must be text, since a number has lost its leading zeros."}
      - {name: code_system, data_type: string, description: "The system as written, such as `ICD9CM` or `10`, or null. CMS flags, HL7 names, FHIR URIs and OIDs are recognised."}
      - {name: concept_id, data_type: string, description: "The OMOP standard concept, if any."}
      - *source_file
      - *source_row
      - {name: domain, data_type: string, description: "`diagnosis`, `observation`, `procedure`, `measurement`, `drug`, `device`, or `outcome` for a row of the outcome events."}
      - {name: status, data_type: string, description: "The status as written, such as `Ruled out` or `Family history`, or null."}
      - {name: position, data_type: int, description: "The diagnosis's position in its visit, from 1 for the primary one, or null."}
      - {name: visit_type, data_type: string, description: "The type of its visit as written, or null."}
      - &record_id {name: record_id, data_type: string, description: "The row's id in an OMOP table, or null. Rows with different ids are not duplicates."}

  - name: input_concepts
    description: One row per OMOP concept. It may be empty.
    columns:
      - {name: concept_id, data_type: string, description: The concept.}
      - {name: name, data_type: string, description: "Its name, if known."}

  - name: input_concept_ancestors
    description: One row per OMOP concept and ancestor. It may be empty.
    columns:
      - {name: ancestor_concept_id, data_type: string, description: The broader concept.}
      - {name: descendant_concept_id, data_type: string, description: The narrower concept.}

  - name: input_visits
    description: One row per visit. It may be empty.
    columns:
      - {name: person_id, data_type: string, description: The person's id in the source.}
      - {name: date, data_type: date, description: The date of the visit.}
      - *source_file
      - *source_row
      - *record_id

  - name: input_observation_periods
    description: One row per period in which a person's diagnoses are recorded. Someone with none is observed from their first record to their last.
    columns:
      - {name: person_id, data_type: string, description: The person's id in the source.}
      - {name: start_date, data_type: date, description: The first day.}
      - {name: end_date, data_type: date, description: The last day.}
      - *source_file
      - *source_row
