# A member whose keys are (1, 0) draws key_a / 2147483647 from each block: 0.093 from 200000000, 0.47 from 1000000000
# and 0.51 from 1100000000.
unit_tests:
  - name: mechanisms_become_rates_by_block_and_stratum
    description: >
      20 of 100 members have the block. False positives at 0.1 add 2 among the 80. Sensitivity 0.8 keeps 16, and a
      PPV of 0.8 then needs 4 false ones.
    model: int_variant_rates
    overrides:
      vars:
        littlefox_mechanisms: [ncar, nnar, undercoding, false_positives]
        littlefox_finding_sensitivity: 0.8
        littlefox_finding_ppv: 0.8
    given:
      - input: ref('littlefox', 'int_variant_blocks')
        format: csv
        rows: |
          variant_index,mechanism,rate,block_id
          1,ncar,0.1,A
          2,nnar,0.1,A
          3,undercoding,0.1,A
          4,false_positives,0.1,A
          5,realistic,,A
      - input: ref('littlefox', 'int_block_strata')
        format: csv
        rows: |
          block_id,is_case,member_count,present_count,total_member_count,total_present_count
          A,true,50,15,100,20
      - input: ref('littlefox', 'error_rates')
        rows: []
    expect:
      format: csv
      rows: |
        variant_index,cells_expected
        1,5
        2,3.5
        3,1.5
        4,0.875
        5,4.75

  - name: a_cell_is_drawn_below_the_rate_of_the_members_stratum
    model: int_cell_changes
    overrides:
      vars: {littlefox_mechanisms: [miscoding]}
    given:
      - input: ref('littlefox', 'int_members')
        rows: [{member_index: 1, is_case: true, key_a: 1, key_b: 0}]
      - input: ref('littlefox', 'int_member_blocks')
        rows:
          - {member_index: 1, is_case: true, key_a: 1, key_b: 0, position: 0}
          - {member_index: 1, is_case: true, key_a: 1, key_b: 0, position: 1}
      - input: ref('littlefox', 'int_variant_blocks')
        format: csv
        rows: |
          variant_index,mechanism,rate,position,key_a,key_b,word_index,bits
          1,error_rates,,0,200000000,0,0,1
          1,error_rates,,1,1000000000,0,0,2
          1,error_rates,,2,200000000,0,0,4
          1,error_rates,,363,1000000000,0,6,8
          2,miscoding,0.1,0,1000000000,0,0,1
          2,miscoding,0.1,1,200000000,0,0,2
          2,miscoding,0.1,2,200000000,0,0,4
      - input: ref('littlefox', 'int_variant_rates')
        format: csv
        rows: |
          variant_index,position,is_case,false_negative_rate,false_positive_rate
          1,0,true,0.05,0
          1,0,false,1,1
          1,1,true,0.5,0
          1,2,true,1,0.05
          1,363,true,0,0.5
    expect:
      format: csv
      rows: |
        variant_index,word_index,lost_bits,gained_bits
        1,0,2,0
        1,6,0,8
        2,0,2,0
        2,0,0,4

  - name: nar_flips_one_half_in_members_with_most_of_the_other
    description: >
      Blocks 0 and 1 have the lowest keys, so they are eligible. At rate 0.25 one of the two members is affected: the
      second, who has more of blocks 2 and 3.
    model: int_cell_changes
    overrides:
      vars: {littlefox_mechanisms: [nar]}
    given:
      - input: ref('littlefox', 'int_members')
        rows: [{member_index: 1, member_id: a, key_a: 1, key_b: 0}, {member_index: 2, member_id: b, key_a: 1, key_b: 0}]
      - input: ref('littlefox', 'int_member_blocks')
        format: csv
        rows: |
          member_index,position
          1,0
          1,1
          1,2
          2,2
          2,3
      - input: ref('littlefox', 'int_variant_blocks')
        format: csv
        rows: |
          variant_index,mechanism,rate,replicate,position,key_a,key_b,word_index,bits
          1,nar,0.25,1,0,1000000000,0,0,1
          1,nar,0.25,1,1,1100000000,0,0,2
          1,nar,0.25,1,2,0,2000000000,0,4
          1,nar,0.25,1,3,0,2000000000,0,8
      - input: ref('littlefox', 'int_variant_rates')
        rows: []
    expect:
      rows: [{member_index: 2, lost_bits: 1, gained_bits: 1}]

  - name: lost_bits_apply_to_recorded_blocks_and_gained_bits_to_absent_ones
    description: Word 0 has blocks 1 + 2, and is drawn for 2 + 4. Word 1 loses its only block, so it has no row.
    model: variant_words
    given:
      - input: ref('littlefox', 'int_variants')
        rows: [{variant_index: 1, variant_id: ncar_0.1_r1, mechanism: ncar}]
      - input: ref('littlefox', 'int_members')
        rows: [{member_index: 1, member_id: a}]
      - input: ref('littlefox', 'int_member_words')
        rows: [{member_index: 1, word_index: 0, bits: 3}, {member_index: 1, word_index: 1, bits: 1}]
      - input: ref('littlefox', 'int_cell_changes')
        format: csv
        rows: |
          mechanism,variant_index,member_index,word_index,lost_bits,gained_bits
          ncar,1,1,0,6,6
          ncar,1,1,1,1,0
          ncar,1,1,40,0,8
    expect:
      rows: [{word_index: 0, bits: 5}, {word_index: 40, bits: 8}]
