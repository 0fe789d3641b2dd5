table: marts.variant_words
expectations:
  - id: every_member_in_every_variant
    description: Each variant holds the cohort's members only, each word once.
    category: completeness
    query: |
      select distinct member_id
      from marts.variant_words
      left join marts.cohort as cohort using (member_id)
      left join marts.noise_variants as variants using (variant_id)
      group by member_id, variant_id, word_index
      having count(*) > 1 or count(cohort.split) = 0 or count(variants.mechanism) = 0
    total: select count(*) from marts.cohort

  - id: clean_variant_is_the_features
    description: The variant `clean` holds exactly each member's label and blocks.
    category: conformance
    query: |
      with expected as (
          select
              member_id,
              cast(floor(position / 60e0) as int) as word_index,
              sum(cast(1 as bigint) << position % 60) as bits
          from marts.block_features
          inner join marts.code_blocks using (block_id)
          group by member_id, cast(floor(position / 60e0) as int)
      )
      select member_id
      from (select * from marts.variant_words where variant_id = 'clean') as clean
      full outer join expected using (member_id, word_index)
      where clean.bits is distinct from expected.bits
      union
      select member_id from marts.variant_outcomes where variant_id = 'clean'
    total: select count(*) from marts.cohort

  - id: realised_noise
    description: Recounted cell by cell, each variant's noise is as recorded and within {{ threshold | round(2) }} standard errors of the rate asked for.
    category: plausibility
    threshold: 6
    person_level: false
    query: |
      with clean as (
          select member_id, word_index, bits from marts.variant_words where variant_id = 'clean'
      ),
      cell_counts as (
          select
              variant_id,
              sum(cast(bit_count(noisy.bits & clean.bits) as int)) as kept,
              sum(cast(bit_count(noisy.bits & ~coalesce(clean.bits, 0)) as int)) as gained
          from marts.variant_words as noisy
          left join clean using (member_id, word_index)
          group by variant_id
      ),
      label_counts as (
          select variant_id, count(*) as relabelled from marts.variant_outcomes group by variant_id
      ),
      totals as (
          select
              count(*) as people,
              count(*) * (select count(*) from marts.code_blocks) as cells,
              (select coalesce(sum(cast(bit_count(bits) as int)), 0) from clean) as ones
          from marts.cohort
      ),
      recounted as (
          select
              variant_id,
              totals.*,
              ones - coalesce(kept, 0) as lost,
              coalesce(gained, 0) as gained,
              coalesce(relabelled, 0) as relabelled
          from marts.noise_variants
          left join cell_counts using (variant_id)
          left join label_counts using (variant_id)
          cross join totals
      ),
      compared as (
          select
              variant_id,
              cells_changed,
              cells_eligible,
              case mechanism when 'outcome' then relabelled when 'miscoding' then lost else lost + gained end as changed,
              case mechanism
                  when 'none' then 0
                  when 'ncar' then rate * cells
                  when 'nar' then floor(2 * rate * people + 0.5) * floor(cells / greatest(people, 1) / 2) / 2
                  when 'nnar' then rate * (cells - ones)
                  when 'undercoding' then rate * ones
                  when 'miscoding' then rate * ones
                  when 'outcome' then rate * people
                  else cells_expected
              end as expected,
              case
                  when mechanism = 'outcome' then lost + gained
                  when mechanism in ('nnar', 'false_positives') then relabelled + lost
                  when mechanism = 'undercoding' then relabelled + gained
                  else relabelled
              end as forbidden
          from recounted
          inner join marts.noise_variants using (variant_id)
      )
      select * from compared
      where forbidden > 0
          or changed <> cells_changed
          -- The 1 keeps a stray cell or two from failing a variant in which hardly any are expected.
          or abs(changed - expected) > {{ threshold }} * sqrt(1 + expected * (1 - expected / greatest(cells_eligible, 1)))
    total: select count(*) from marts.noise_variants
    detail: select variant_id from offending order by variant_id
