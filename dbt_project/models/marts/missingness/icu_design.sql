{{ config(enabled=littlefox.is_enabled('missingness')) }}

select
    design,
    test_from,
    (select max(splits.fold) from {{ ref('littlefox', 'icu_splits') }} as splits) as folds
from {{ ref('littlefox', 'int_icu_design') }}
