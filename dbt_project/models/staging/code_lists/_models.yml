models:
  - name: stg_code_lists
    description: >
      One row per entry of the outcome list, the excluded codes and the feature sets, as written in the user's files,
      the host project's models or the seeds.
  - name: stg_feature_set__icd10_sections
    description: One row per ICD-10 category, with its section.
  - name: stg_feature_set__icd10_categories
    description: One row per ICD-10 category, as its own block.
  - name: stg_feature_set__ccsr
    description: One row per CCSR category and code pattern.
  - name: stg_feature_set__charlson
    description: One row per Charlson comorbidity and code prefix.
  - name: stg_feature_set__elixhauser
    description: One row per Elixhauser comorbidity and code prefix.
