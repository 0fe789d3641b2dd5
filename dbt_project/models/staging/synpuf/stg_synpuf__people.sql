{{ config(enabled=littlefox.is_enabled('noise', 'synpuf'), tags='noise') }}

with beneficiary_years as (
    select
        *,
        -- A death appears only in the file of its year.
        min(bene_death_dt) over (partition by desynpuf_id) as death_date,
        row_number() over (partition by desynpuf_id order by source_file, source_row) as occurrence_number
    from {{ source('littlefox_raw_synpuf', 'synpuf_beneficiaries') }}
)

select
    desynpuf_id as person_id,
    cast(extract(year from bene_birth_dt) as int) as birth_year,
    case bene_sex_ident_cd when '1' then 'M' when '2' then 'F' end as sex,
    death_date,
    {{ littlefox.select_attribute_columns(source('littlefox_raw_synpuf', 'synpuf_beneficiaries')) }}
    source_file,
    source_row
from beneficiary_years
where occurrence_number = 1 or desynpuf_id is null
