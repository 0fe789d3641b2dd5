{{ config(enabled=littlefox.is_enabled('noise')) }}

select
    substr(gem.icd9_code, 1, cast(lengths.n as int) + 3) as code,
    max(case when length(gem.icd9_code) = lengths.n + 3 then 1 else 0 end) = 1 as is_complete
from {{ ref('littlefox', 'icd9_gem') }} as gem
inner join {{ littlefox.generate_numbers(3) }} as lengths on length(gem.icd9_code) >= lengths.n + 3
group by substr(gem.icd9_code, 1, cast(lengths.n as int) + 3)
