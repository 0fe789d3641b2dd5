{#-
    What text says of a diagnosis: `absent` (ruled out, or a relative's), `suspected`, or else `recorded`. A description
    counts only through unambiguous phrases, because titles such as "refractive error" have the words of a status.
-#}
{% macro parse_status(text, is_description=false) %}
    {%- set words = littlefox.replace_matches('lower(' ~ text ~ ')', '[a-z0-9.]*[0-9][a-z0-9.]*|[^a-z?]+', ' ') %}
    {%- set phrases = {
        'absent': [
            'family ?(history|hx)|fam ?hx|fhx?|f h|ruled ?out|no (history|evidence)',
            'family|relatives?|mother|father|parent|sibling|brother|sister|refuted|excluded|negated|negative|absent'
            ~ '|not present|entered ?in ?error|error|erroneous|deleted|cancell?ed|void(ed)?',
        ],
        'suspected': [
            'suspect(ed)?|susp|suspicion|possible|probable|query|questionable|rule ?out|r o',
            'ro|provisional|preliminary|differential|unconfirmed|not confirmed|likely|working|uncertain|tentative|denied',
        ],
    } %}
    case
        {%- for status, tiers in phrases.items() %}
        when {{ littlefox.matches_pattern(
            "concat(' ', " ~ words ~ ", ' ')",
            ' (' ~ (tiers[0] if is_description else tiers | join('|')) ~ ') ' ~ ('|[?]' if status == 'suspected' else '')
        ) }} then '{{ status }}'
        {%- endfor %}
        else 'recorded'
    end
{% endmacro %}

{#- A diagnosis's position in its visit from text such as `1`, `primary` or `S`. Any secondary diagnosis counts as 2. -#}
{% macro parse_position(text) %}
    case
        when {{ littlefox.matches_pattern('upper(' ~ text ~ ')', '^(P|Y|YES|TRUE)$|PRIMARY|PRINCIPAL|MAIN') }} then 1
        when {{ littlefox.matches_pattern('upper(' ~ text ~ ')', '^(S|N|NO|FALSE)$|SECONDARY|OTHER|ADDITIONAL') }} then 2
        else {{ littlefox.try_cast(text, 'int') }}
    end
{% endmacro %}

{#- `inpatient`, `emergency`, `outpatient` or `other`, from a name, an HL7 or PCORnet code or an OMOP visit concept. -#}
{% macro parse_visit_type(text) %}
    {%- set name = "upper(translate(" ~ text ~ ", '-_ ', ''))" %}
    case
        when {{ littlefox.matches_pattern(name, 'INPATIENT|^(I|IP|IMP|EI|ERIP|HOSPITAL|ADMISSION|9201|262|8717)$') }} then 'inpatient'
        when {{ littlefox.matches_pattern(name, 'EMERGENCY|^(E|ED|ER|EMER|9203|8870)$') }} then 'emergency'
        when
            {{ littlefox.matches_pattern(name, 'OUTPATIENT|AMBULATORY|OFFICE|CLINIC|CARRIER|^(O|OP|AMB|AV|9202|8756|581477)$') }}
            then 'outpatient'
        when {{ name }} != '' then 'other'
    end
{% endmacro %}

{#- The columns that identify a source code, as {name: expression} on a relation of diagnoses. None is ever null. -#}
{% macro get_source_code_key(diagnoses) %}
    {{ return({
        'written_code': "coalesce(" ~ diagnoses ~ ".code, '')",
        'written_system': "coalesce(" ~ diagnoses ~ ".code_system, '')",
        'concept_id': "coalesce(" ~ diagnoses ~ ".concept_id, '')",
        'written_status': "coalesce(" ~ diagnoses ~ ".status, '')",
        'domain': diagnoses ~ ".domain",
        'after_switch': "coalesce(" ~ diagnoses ~ ".date >= " ~ littlefox.get_icd10_start() ~ ", true)",
    }) }}
{% endmacro %}

{#- The condition that joins a diagnosis to its rows of int_codes: one for each code in its cell. -#}
{% macro match_source_code(diagnoses, codes) %}
    {%- for name, expression in littlefox.get_source_code_key(diagnoses).items() %}
        {{ 'and ' if not loop.first }}{{ expression }} = {{ codes }}.{{ name }}
    {%- endfor %}
{% endmacro %}

{#- Whether a source code is a survey's filler for an unused or withheld code: a negative number, or ZZZ. -#}
{% macro is_placeholder_code() -%}
    (concept_id = '' and {{ littlefox.matches_pattern('written_code', '^(-[0-9]{1,2}|ZZZ[0-9]*-*)$') }})
{%- endmacro %}
