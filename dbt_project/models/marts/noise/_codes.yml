models:
  - name: code_blocks
    description: One row per block of the study's feature sets.
    columns:
      - name: block_id
        data_type: string
        description: The block, such as `A00-A09`.
      - {name: name, data_type: string, description: The block's title, or else its id.}
      - {name: chapter, data_type: string, description: "The group of blocks that it belongs to, or `Other`."}
      - {name: position, data_type: int, description: "Its index in the feature sets, from 0, and so its bit in the packed words."}

  - name: block_codes
    description: One row per code that defines a block, with ranges, wildcards and descendants written out. A code may be in several blocks.
    columns:
      - {name: block_id, data_type: string, description: "The block, such as `A00-A09`."}
      - {name: code_system, data_type: string, description: "The code's system, or `CONCEPT`."}
      - {name: code, data_type: string, description: "An undotted code or prefix, or a concept id."}
      - {name: is_prefix, data_type: boolean, description: Whether longer codes that start with it match too.}

  - name: gem_mappings
    description: One row per entry of the ICD-9-CM to ICD-10-CM General Equivalence Mapping.
    columns:
      - {name: icd9_code, data_type: string, description: "The source code, undotted."}
      - {name: icd10_code, data_type: string, description: "The target code, or null where there is none."}
      - {name: approximate, data_type: boolean, description: Whether the two differ in meaning.}
      - {name: no_map, data_type: boolean, description: Whether there is no target.}
      - {name: combination, data_type: boolean, description: Whether several targets are needed together.}
      - {name: scenario, data_type: int, description: Which combination the entry belongs to.}
      - {name: choice_list, data_type: int, description: Which part of that combination it is.}
      - {name: block_id, data_type: string, description: "The target's ICD-10-CM section, whatever the study's features are."}

  - name: outcome_codes
    description: One row per code of the study's outcome list, with ranges, wildcards and descendants written out.
    columns:
      - {name: code_system, data_type: string, description: "`ICD9CM`, `ICD10CM`, `CONCEPT` or another system."}
      - {name: code, data_type: string, description: "An undotted code or prefix, or a concept id."}
      - {name: is_prefix, data_type: boolean, description: Whether longer codes that start with it match too.}

  - name: outcome_gem_disagreements
    description: One row per GEM entry on which the two halves of the outcome list disagree.
    columns:
      - {name: icd9_code, data_type: string, description: The source code.}
      - {name: icd10_code, data_type: string, description: Its target.}
      - {name: listed_in, data_type: string, description: "`ICD9CM` where the source is listed and none of its targets is; `ICD10CM` where only the target is."}

  - name: feature_codes
    description: One row per code behind a block in the features.
    columns:
      - {name: block_id, data_type: string, description: "The block, such as `A00-A09`."}
      - {name: code_system, data_type: string, description: "`ICD9CM`, `ICD10CM`, or the system of the entry that matched."}
      - {name: code, data_type: string, description: "The source code, undotted. Outside ICD, the listed code that matched."}

  - name: finding_code_counts
    description: One row per block and recorded code, with the distinct people of finding_cohort who have it in their history.
    columns:
      - {name: block_id, data_type: string, description: "The block, such as `A00-A09`."}
      - {name: code_system, data_type: string, description: As in feature_codes.}
      - {name: code, data_type: string, description: As in feature_codes.}
      - {name: cases, data_type: bigint, description: People who have it as cases.}
      - {name: controls, data_type: bigint, description: People who have it as controls.}

  - name: code_list_counts
    description: One row per entry of the study's code lists, with the distinct people of finding_cohort who have a code that it matches without the GEM.
    columns:
      - {name: list_name, data_type: string, description: "`outcome_codes`, `related_codes`, `excluded_codes` or `feature_codes`."}
      - {name: block_id, data_type: string, description: The block of a feature entry.}
      - {name: code_system, data_type: string, description: The entry's system. Null for an exclusion that fits both ICD systems.}
      - {name: code, data_type: string, description: "The listed code, undotted, or the start of a range. X is a wildcard."}
      - {name: last_code, data_type: string, description: The end of a range.}
      - {name: include_descendants, data_type: boolean, description: Whether the entry matches the codes below it.}
      - {name: is_excluded, data_type: boolean, description: Whether the entry removes its codes from the list.}
      - {name: cases, data_type: bigint, description: "Cases with a match in their history or, for the outcome, on their index date. Null for other entries."}
      - {name: controls, data_type: bigint, description: Controls with a match in their history. Null except for features.}

  - name: code_usage
    description: One row per code, year and way of reading it, over every kept diagnosis.
    columns:
      - {name: code_system, data_type: string, description: "`ICD9CM`, `ICD10CM` or `other`."}
      - {name: code, data_type: string, description: "The code, undotted. Null where it is not ICD."}
      - {name: year, data_type: int, description: The year of the records.}
      - {name: after_switch, data_type: boolean, description: Whether they are from 2015-10-01 or later.}
      - {name: decided_by, data_type: string, description: "What gave the system: `data`, `shape` or `date`."}
      - {name: mapping, data_type: string, description: "`icd10`, `gem`, `gem_children`, `no_map`, `no_block` (a valid code that the feature sets leave out), `unknown`, `listed` (not ICD, but in a block), `placeholder` (a filler such as -9) or `not_icd`."}
      - {name: blocks, data_type: int, description: How many blocks the code maps to.}
      - {name: is_outcome, data_type: boolean, description: Whether it is on the outcome list.}
      - {name: is_diagnosis, data_type: boolean, description: "False for placeholders, procedures, drugs, labs, and OMOP observations that have no ICD code."}
      - {name: records, data_type: bigint, description: How many records have it. A cell with several codes counts once for each.}
      - {name: status, data_type: string, description: "`recorded`, `suspected`, or `absent` (ruled out, or a relative's)."}
      - {name: has_outcome_system, data_type: boolean, description: Whether it is in a system other than ICD in which the outcome list matches some record.}
      - {name: duplicates, data_type: bigint, description: How many further rows repeat one of those records exactly.}

  - name: block_prevalence
    description: One row per block and side of the 2015 change of system, over two years each.
    columns:
      - {name: block_id, data_type: string, description: "The block, such as `A00-A09`."}
      - {name: after_switch, data_type: boolean, description: The side.}
      - {name: people, data_type: bigint, description: People with the block.}
      - {name: people_observed, data_type: bigint, description: People with any block.}
