sources:
  - name: littlefox_raw_synpuf
    config: {enabled: "{{ (var('littlefox_noise_source') == 'synpuf') | as_bool }}"}
    description: CMS DE-SynPUF, synthetic Medicare claims from 2008 to 2010.
    schema: "{{ var('littlefox_schema_prefix', '') }}raw"
    tables:
      - name: synpuf_beneficiaries
        description: One row per person and yearly beneficiary file.
      - name: synpuf_claims
        description: One row per inpatient, outpatient or carrier claim.

models:
  - name: stg_synpuf__people
    description: One row per person, from the first yearly file that lists them.
  - name: stg_synpuf__diagnoses
    description: One row per diagnosis on a claim, dated by its start or else by the admission.
  - name: stg_synpuf__visits
    description: One row per claim.
  - name: stg_synpuf__observation_periods
    description: One row per run of consecutive years in which a person is listed, ending at death.
