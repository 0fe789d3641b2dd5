table: marts.block_prevalence
expectations:
  # A block's share of all blocks is compared, so that data which starts or ends near the change flags nothing.
  # A jump must also be more than five standard errors.
  - id: prevalence_jumps
    description: No block is over {{ threshold | round(2) }} times as common on one side of the change to ICD-10, in October 2015, as on the other.
    category: plausibility
    severity: warning
    threshold: 2
    person_level: false
    query: |
      with shares as (
          select *, 1e0 * people / nullif(sum(people) over (partition by after_switch), 0) as share,
              sum(people) over (partition by after_switch) as all_blocks
          from marts.block_prevalence
      )
      select block_id, earlier.people as people_before, later.people as people_after
      from shares as earlier
      inner join shares as later using (block_id)
      where later.after_switch and not earlier.after_switch
          and greatest(earlier.people, later.people) > {{ small_count }}
          and greatest(earlier.share, later.share) > {{ threshold }} * least(earlier.share, later.share)
          and power(earlier.share - later.share, 2) * earlier.all_blocks * later.all_blocks
              > 25 * (earlier.people + later.people)
    total: select count(*) from marts.code_blocks
    detail: select block_id from offending order by block_id
