models:
  - name: int_code_list_entries
    description: One row per entry of a code list or feature set, normalised. An entry with an error_message stops the build.
  - name: int_recorded_blocks
    description: One row per standard concept or non-ICD code of the data that is a block of its own.
  - name: int_code_list_codes
    description: One row per code or prefix of an entry, after ranges, wildcards, descendants and exclusions are resolved.
  - name: int_code_matches
    description: >
      One row per code of the data and entry that it matches. A match is not certain if the code's system is unrecognised,
      or if the code is truncated and only some of its completions are listed.
  - name: int_known_codes
    description: One row per complete ICD code in the study's GEM.
  - name: int_cell_codes
    description: One row per code in a source code's cell, or one for the whole cell if it has none.
  - name: int_parsed_codes
    description: One row per row of int_cell_codes, with its system and status decided.
  - name: int_outcomes
    description: >
      One row per person with any evidence of the outcome, in kept or rejected rows. first_outcome is null unless a record
      qualifies as a case. first_evidence is 1800-01-01 if a rejected row is among the evidence.
  - name: int_icd9_codes
    description: One row per ICD-9-CM code, subcategory and category in the bundled GEM.
  - name: int_source_codes
    description: One row per source code (a cell, system, concept and status as written) and year, with its kept or rejected records.
  - name: int_codes
    description: One row per code of the data, with whether it is outcome, evidence of the outcome, or history.
  - name: int_coded_diagnoses
    description: One row per code of a kept diagnosis, with its row of int_codes.
  - name: int_code_blocks
    description: One row per block of a source code, under each GEM policy.
  - name: int_chosen_code_blocks
    description: The rows of int_code_blocks under the study's GEM policy.
  - name: int_block_words
    description: One row per block, with its word index and bit.
  - name: int_code_words
    description: One row per nonzero word of a source code's blocks, under each GEM policy.
