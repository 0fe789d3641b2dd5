{{ config(enabled=littlefox.is_enabled('noise')) }}

select
    member_id,
    word_index,
    bits
from {{ ref('littlefox', 'gem_policy_words') }}
where gem_policy = {{ littlefox.get_gem_policy() }}
