unit_tests:
  - name: code_system_comes_from_data_then_shape_then_date
    model: int_parsed_codes
    given:
      - input: ref('littlefox', 'int_cell_codes')
        format: csv
        rows: |
          source_code_number,token,shape,stated_system,after_switch
          1,V76.2,ICD,ICD9CM,true
          2,V762,ICD,,false
          3,E03.0,ICD,ICD9CM,false
          4,E030,ICD,,false
          5,E030,ICD,,true
          6,E039,ICD,,false
          7,018.82,ICD,,false
          8,V58.61,ICD,,true
          9,79.75,ICD9PROC,ICD9CM,false
          10,290.0,ICD,SNOMED,false
      - input: ref('littlefox', 'int_icd9_codes')
        rows:
          - {code: V762, is_complete: true}
          - {code: E030, is_complete: true}
          - {code: V5861, is_complete: true}
      - input: ref('littlefox', 'icd10_categories')
        rows: []
    expect:
      format: csv
      rows: |
        source_code_number,code_system,decided_by
        1,ICD9CM,data
        2,ICD9CM,date
        3,ICD10CM,shape
        4,ICD9CM,date
        5,ICD10CM,date
        6,ICD10CM,shape
        7,ICD9CM,shape
        8,ICD9CM,shape
        9,ICD9PROC,shape
        10,SNOMED,data

  - name: gem_fan_out_follows_the_policy
    description: >
      Code 1 fans out. Code 2 was subdivided, and its children share one block. Code 3 has no map.
      Code 4 is ICD-10. The block own_icd9 lists an ICD-9 prefix,
      so the GEM does not apply to it.
    model: int_code_blocks
    given:
      - input: ref('littlefox', 'int_parsed_codes')
        rows:
          - {code_number: 1, code_system: ICD9CM, code: "25050"}
          - {code_number: 2, code_system: ICD9CM, code: "0414"}
          - {code_number: 3, code_system: ICD9CM, code: E8490}
          - {code_number: 4, code_system: ICD10CM, code: C4A0}
      - input: ref('littlefox', 'gem_mappings')
        format: csv
        rows: |
          icd9_code,icd10_code,approximate,scenario,choice_list,block_id
          25050,E1139,true,1,1,E08-E13
          25050,H350,true,1,2,H30-H36
          04141,B9621,false,0,0,B95-B97
          04149,B9620,true,0,0,B95-B97
          04149,A498,true,0,0,A30-A49
          E8490,,true,0,0,
      - input: ref('littlefox', 'block_codes')
        format: csv
        rows: |
          block_id,code_system,code,is_prefix
          E08-E13,ICD10CM,E11,true
          H30-H36,ICD10CM,H35,true
          B95-B97,ICD10CM,B96,true
          A30-A49,ICD10CM,A49,true
          own_icd9,ICD10CM,E11,true
          own_icd9,ICD9CM,E849,true
      - input: ref('littlefox', 'int_code_matches')
        rows:
          - {code_number: 3, list_name: feature_codes, block_id: own_icd9}
          - {code_number: 4, list_name: feature_codes, block_id: C43-C44}
    expect:
      format: csv
      rows: |
        gem_policy,code_number,block_id
        every_target,1,E08-E13
        every_target,1,H30-H36
        one_target,1,E08-E13
        every_target,2,B95-B97
        every_target,3,own_icd9
        one_target,3,own_icd9
        exact_only,3,own_icd9
        every_target,4,C43-C44
        one_target,4,C43-C44
        exact_only,4,C43-C44
