seeds:
  - name: icd10_sections
    description: The 285 leaf sections of ICD-10-CM (CDC tabular list, April 2026; public domain), in order.
    config:
      # Macros are not available here, so this restates is_enabled.
      enabled: &enabled >-
        {{ ((var('littlefox_noise_source') or var('littlefox_people') or project_name == 'littlefox' or 'none') != 'none')
        | as_bool }}
      tags: noise
      column_types: {block_id: &string "{{ 'text' if target.type == 'postgres' else 'string' }}", name: *string, chapter: *string, position: int}
  - name: icd10_categories
    description: Each ICD-10-CM category and its section, from the same list, and the categories that only WHO ICD-10 (2019) has.
    config:
      enabled: *enabled
      tags: noise
      column_types: {category: *string, block_id: *string, edition: *string}
  - name: icd10_category_names
    description: The title of each ICD-10-CM category, from the same list.
    config:
      enabled: "{{ ('icd10_categories' in var('littlefox_features')) | as_bool }}"
      column_types: {category: *string, name: *string}
  - name: ccsr_categories
    description: The categories of AHRQ's Clinical Classifications Software Refined, version 2022.1 (a US government work).
    config:
      enabled: "{{ ('ccsr' in var('littlefox_features')) | as_bool }}"
      column_types: {block_id: *string, name: *string, chapter: *string}
  - name: ccsr_codes
    description: Their ICD-10-CM codes, as the prefixes and wildcards that match exactly the codes in AHRQ's table.
    config:
      enabled: "{{ ('ccsr' in var('littlefox_features')) | as_bool }}"
      column_types: {block_id: *string, code: *string, include_descendants: boolean}
  - name: charlson
    description: The Charlson comorbidities, with the code prefixes of Quan et al. separated by `|`.
    config:
      enabled: "{{ ('charlson' in var('littlefox_features')) | as_bool }}"
      column_types: &comorbidities {block_id: *string, name: *string, position: int, icd9_codes: *string, icd10_codes: *string}
  - name: elixhauser
    description: The Elixhauser comorbidities, likewise.
    config:
      enabled: "{{ ('elixhauser' in var('littlefox_features')) | as_bool }}"
      column_types: *comorbidities
  - name: icd9_gem
    description: The CMS General Equivalence Mapping from ICD-9-CM to ICD-10-CM (public domain), with its five flags.
    config:
      enabled: *enabled
      tags: noise
      column_types: {icd9_code: *string, icd10_code: *string, flags: *string}
  - name: outcome_lists
    description: The bundled outcomes as code prefixes. `adrd` is the default; `ccw_adrd` is the CMS Chronic Conditions list.
    config:
      enabled: *enabled
      tags: noise
      column_types: {outcome: *string, list_name: *string, code_system: *string, code: *string}
  - name: noise_mechanisms
    description: >
      The registry of noise mechanisms. `eligible` names the cells that one may change. `max_rate` is 0 for one that
      `noise.mechanisms` cannot choose. `is_uniform` is true if the expected share of eligible cells changed is the rate.
    config:
      enabled: *enabled
      tags: noise
      column_types:
        {mechanism: *string, label: *string, eligible: *string, max_rate: &double "{{ 'float8' if target.type == 'postgres' else 'double' }}", is_uniform: boolean, description: *string}
  - name: demo_conditions
    description: The synthetic demo's conditions. Those with a prevalence are its planted risk factors, and come last.
    config:
      enabled: *enabled
      tags: noise
      column_types: {condition: int, icd9_code: *string, icd10_code: *string, prevalence: *double, odds_ratio: *double}
