table: marts.finding_replicate_words
expectations:
  - id: every_member_in_every_replicate
    description: Every finding replicate is present, and holds the cohort's members only, each word once.
    category: completeness
    query: |
      select member_id
      from marts.finding_replicate_words
      left join marts.cohort as cohort using (member_id)
      group by member_id, replicate, word_index
      having count(*) > 1 or count(cohort.split) = 0
      union
      select member_id from marts.block_features
      where (select count(distinct replicate) from marts.finding_replicate_words)
          < {{ finding_replicates if 'findings' in analyses else 0 }}
    total: select count(*) from marts.cohort
