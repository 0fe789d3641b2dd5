{{ config(enabled=littlefox.is_enabled('missingness', 'physionet2019'), tags='missingness') }}

{% set variables = [
    'HR', 'O2Sat', 'Temp', 'SBP', 'MAP', 'DBP', 'Resp', 'EtCO2', 'BaseExcess', 'HCO3', 'FiO2', 'pH', 'PaCO2', 'SaO2',
    'AST', 'BUN', 'Alkalinephos', 'Calcium', 'Chloride', 'Creatinine', 'Bilirubin_direct', 'Glucose', 'Lactate',
    'Magnesium', 'Phosphate', 'Potassium', 'Bilirubin_total', 'TroponinI', 'Hct', 'Hgb', 'PTT', 'WBC', 'Fibrinogen',
    'Platelets',
] %}

-- A union of one select per variable would run DuckDB out of memory on a large set.
select
    stay_id,
    iculos - 1 as elapsed,
    variable,
    value,
    cast(null as {{ littlefox.type_string() }}) as value_text,
    -- The challenge documents one unit for each variable, and the paper takes the values as they are.
    'bundled' as unit,
    false as is_outside_stay,
    cast(source_file as {{ littlefox.type_string() }}) as source_file,
    source_row
from {{ source('littlefox_raw_icu', 'physionet2019_records') }}
{{ littlefox.unpivot_columns(variables) }}
