models:
  - name: noise_variants
    description: One row per variant of the features, the recorded data included.
    columns:
      - name: variant_id
        data_type: string
        description: The variant, such as `ncar_0.05_r1`, or `clean`.
      - {name: mechanism, data_type: string, description: The noise mechanism; `none` is the recorded data.}
      - {name: rate, data_type: &double "{{ 'float8' if target.type == 'postgres' else 'double' }}", description: The rate asked for. Null for `error_rates`.}
      - {name: replicate, data_type: int, description: "The draw, from 1; 0 for the recorded data."}
      - {name: cells_eligible, data_type: bigint, description: "The cells that the mechanism may change; for `outcome`, the labels."}
      - {name: cells_changed, data_type: bigint, description: Those of them that it changed.}
      - {name: cells_expected, data_type: *double, description: How many it changes on average.}
      - {name: sensitivity, data_type: *double, description: "The share of true blocks still recorded; for `outcome`, of cases."}
      - {name: specificity, data_type: *double, description: "The share of absent blocks still absent; for `outcome`, of controls."}
      - {name: ppv, data_type: *double, description: "The share of recorded blocks that are true; for `outcome`, of recorded cases."}

  - name: variant_words
    description: One row per nonzero word of a member's packed blocks in a variant. Training reads this.
    columns:
      - &variant_id {name: variant_id, data_type: string, description: "The variant, such as `ncar_0.05_r1`, or `clean`."}
      - &member_id {name: member_id, data_type: string, description: The member.}
      - &word_index {name: word_index, data_type: int, description: "The word, from 0. The block at position p is in word p // 60."}
      - &bits {name: bits, data_type: bigint, description: "Bit p % 60 is set if the member has the block at position p."}

  - name: variant_outcomes
    description: One row per member whose label in a variant differs from the cohort's.
    columns:
      - *variant_id
      - *member_id
      - {name: is_case, data_type: boolean, description: The label as this variant records it.}

  - name: finding_replicate_words
    description: One row per nonzero word of the packed blocks of a member of cohort, in a finding replicate.
    columns:
      - {name: replicate, data_type: int, description: "The draw, from 1."}
      - *member_id
      - *word_index
      - *bits

  - name: finding_words
    description: One row per nonzero word of the recorded blocks of a member of finding_cohort.
    columns:
      - *member_id
      - *word_index
      - *bits

  - name: gem_policy_words
    description: One row per nonzero word of the packed blocks of a member of finding_cohort, under a GEM policy.
    columns:
      - {name: gem_policy, data_type: string, description: "`every_target`, `one_target` or `exact_only`."}
      - *member_id
      - *word_index
      - *bits

  - name: noisy_features
    description: One row per variant and member. It is a view of variant_words with one column per word.
    columns:
      - name: variant_id
        data_type: string
        description: The variant, such as `ncar_0.05_r1`, or `clean`.
      - {name: person_id, data_type: string, description: The person's id in the source.}
      - *member_id
      - {name: is_case, data_type: boolean, description: The label as this variant records it.}
      - &word_0 {name: word_0, data_type: bigint, description: "Blocks 0 to 59 by position, one bit each, lowest bit first."}
      - &word_1 {name: word_1, data_type: bigint, description: "Blocks 60 to 119 by position, one bit each, lowest bit first."}
      - &word_2 {name: word_2, data_type: bigint, description: "Blocks 120 to 179 by position, one bit each, lowest bit first."}
      - &word_3 {name: word_3, data_type: bigint, description: "Blocks 180 to 239 by position, one bit each, lowest bit first."}
      - &word_4 {name: word_4, data_type: bigint, description: "Blocks 240 to 299. With more blocks, word_5 and so on follow."}

  - name: noisy_block_features
    description: One row per block that a member has in a variant. It is a view that unpacks variant_words.
    columns:
      - {name: variant_id, data_type: string, description: "The variant, such as `ncar_0.05_r1`, or `clean`."}
      - {name: person_id, data_type: string, description: The person's id in the source.}
      - {name: block_id, data_type: string, description: "The block, such as `A00-A09`."}
      - *member_id

  - name: finding_replicates
    description: One row per member and finding replicate. It is a view of finding_replicate_words with one column per word.
    columns:
      - {name: replicate, data_type: int, description: "The draw, from 1."}
      - {name: person_id, data_type: string, description: The person's id in the source.}
      - *member_id
      - *word_0
      - *word_1
      - *word_2
      - *word_3
      - *word_4

  - name: gem_policy_features
    description: One row per member of finding_cohort and GEM policy. It is a view of gem_policy_words with one column per word.
    columns:
      - {name: gem_policy, data_type: string, description: "`every_target`, `one_target` or `exact_only`."}
      - {name: person_id, data_type: string, description: The person's id in the source.}
      - *member_id
      - *word_0
      - *word_1
      - *word_2
      - *word_3
      - *word_4

  - name: error_rates
    description: One row per block and group that the study's error-rate file covers.
    columns:
      - {name: block_id, data_type: string, description: "The ICD-10-CM block, such as `A00-A09`."}
      - {name: is_case, data_type: boolean, description: The group.}
      - {name: applies_to, data_type: string, description: "The group that the file's row names: `all`, `cases` or `controls`."}
      - {name: sensitivity, data_type: *double, description: As given.}
      - {name: specificity, data_type: *double, description: "As given, or else the one that gives the predictive value if the recorded data is true."}
      - {name: ppv, data_type: *double, description: "As given, or null."}
