table: input.input_diagnoses
expectations:
  # Repeats change no result, since a block is present or absent, but they often mean a file was exported twice.
  # Grouping every record would cost as much as the build, so past 20,000 people this looks at the first by id.
  - id: duplicate_diagnoses
    description: At most {{ threshold | percent }} of diagnoses are repeated with the same person, date and code.
    category: conformance
    severity: warning
    threshold: 0.05
    query: |
      select person_id, date, code, count(*) as copies from input.input_diagnoses
      where domain = 'diagnosis'
          and person_id in (select person_id from intermediate.int_people order by person_id nulls last limit 20000)
      group by person_id, date, code, code_system, concept_id
      having count(*) > 1
    total: |
      select count(*) from input.input_diagnoses
      where domain = 'diagnosis'
          and person_id in (select person_id from intermediate.int_people order by person_id nulls last limit 20000)
