{#- The day on which US coding changed from ICD-9-CM to ICD-10-CM. -#}
{% macro get_icd10_start() %}cast('2015-10-01' as date){% endmacro %}

{#- A code in upper case, without dots and spaces. -#}
{% macro normalize_code(text) %}upper(translate({{ text }}, '. ', '')){% endmacro %}

{#-
    The recognised code systems. `names` matches a system's name in upper case without punctuation: its usual names, CMS
    flag, HL7 v2 and PCORnet abbreviations, FHIR URI and OID (2.16.840.1.113883.6.N). The first match wins. ICD10CM stands
    for WHO ICD-10 and the other national modifications too. In a hierarchical system, a prefix denotes a group of codes.
-#}
{% macro get_code_systems() %}
    {% set oid = '(URNOID)?21684011138836' %}
    {% set icd = '(HTTP.*|DX|DIAG|DIAGNOSIS|WHO)?(ICD|CID|CIE|CIM|ICDRELEASE)' %}
    {% set suffix = '(CM|DX|DIAG|DIAGNOSIS|CODES?|V|WHO|GM|AM|CA|CN|SE|FR|FI|NO|NL|ES|TM|UK|BR|[0-9]{4})*' %}
    {{ return([
        {'name': 'ICD9PROC', 'is_diagnosis': false, 'is_hierarchical': true,
            'names': '(.*ICD|I)?0?9(CM)?(PROC.*|PCS|PX|PR|SG|VOL(UME)?3)|I9CP|' ~ oid ~ '104'},
        {'name': 'ICD10PCS', 'is_diagnosis': false, 'is_hierarchical': true,
            'names': '(.*ICD|I)?10(PROC.*|PCS|PX|PR)|I10P|PCS|HTTPS?WWWCMSGOVMEDICARECODINGICD10|' ~ oid ~ '4'},
        {'name': 'ICD9CM', 'is_diagnosis': true, 'is_hierarchical': true,
            'names': '(' ~ icd ~ '|I)?0?90?C?' ~ suffix ~ '|' ~ oid ~ '(2|42|103)'},
        {'name': 'ICD10CM', 'is_diagnosis': true, 'is_hierarchical': true,
            'names': '(' ~ icd ~ '|I)?100?C?' ~ suffix ~ '|00?|KCD[0-9]|' ~ oid ~ '(3|3[12]|90)'},
        {'name': 'SNOMED', 'is_diagnosis': true, 'is_hierarchical': false,
            'names': '.*SNOMED.*|SCT|SNM|SM|' ~ oid ~ '96'},
        {'name': 'READ', 'is_diagnosis': true, 'is_hierarchical': true, 'names': 'READ(CODES?|V?2)?|CTV3'},
        {'name': 'CONCEPT', 'is_diagnosis': true, 'is_hierarchical': false, 'names': '(OMOP)?CONCEPT(ID)?|OMOP'},
        {'name': 'CPT4', 'is_diagnosis': false, 'is_hierarchical': true, 'names': '(HTTP.*)?CPT4?|C4|' ~ oid ~ '12'},
        {'name': 'HCPCS', 'is_diagnosis': false, 'is_hierarchical': true, 'names': '.*HCPCS.*|HPC|' ~ oid ~ '(14|285)'},
        {'name': 'OPCS4', 'is_diagnosis': false, 'is_hierarchical': true, 'names': 'OPCS[0-9]*'},
        {'name': 'DRG', 'is_diagnosis': false, 'is_hierarchical': false, 'names': '(MS)?DRG'},
        {'name': 'ATC', 'is_diagnosis': false, 'is_hierarchical': true, 'names': '(HTTP.*|WHO?)?ATC|' ~ oid ~ '73'},
        {'name': 'NDC', 'is_diagnosis': false, 'is_hierarchical': true, 'names': '(HTTP.*)?NDC|' ~ oid ~ '69'},
        {'name': 'RXNORM', 'is_diagnosis': false, 'is_hierarchical': false, 'names': '(HTTP.*)?RXNORM|RXCUI|' ~ oid ~ '88'},
        {'name': 'LOINC', 'is_diagnosis': false, 'is_hierarchical': false, 'names': '(HTTPS?)?LOINC(ORG)?|LN|' ~ oid ~ '1'},
    ]) }}
{% endmacro %}

{#- The recognised systems as an SQL list: all of them, or those in which `attribute` is false. -#}
{% macro list_code_systems(without=none) -%}
    ({% for system in littlefox.get_code_systems() if without is none or not system[without] -%}
        '{{ system.name }}'{{ ', ' if not loop.last }}
    {%- endfor %})
{%- endmacro %}

{#- A code system's canonical name if it is recognised, else its name in upper case without punctuation. Null if unstated. -#}
{% macro parse_code_system(text) %}
    {%- set name = "upper(translate(" ~ text ~ ", '-_ ./:()', ''))" %}
    case
        when {{ name }} in ('', 'ICD', 'NI', 'UN', 'UNK', 'UNKNOWN') then null
        {%- for system in littlefox.get_code_systems() %}
        when {{ littlefox.matches_pattern(name, '^(' ~ system.names ~ ')$') }} then '{{ system.name }}'
        {%- endfor %}
        else {{ name }}
    end
{% endmacro %}

{#-
    The only ICD system that an upper-case code can belong to, or null where both have such codes: V codes, and undotted
    E000-E030 and E800-E899. ICD-9 puts the dot of an E code after three digits, and ICD-10 after two.
-#}
{% macro infer_system_from_shape(code) %}
    case
        when {{ littlefox.matches_pattern(code, '^([0-9]|E9[0-9]{2}|E[0-9]{3}[.])') }} then 'ICD9CM'
        when
            not {{ littlefox.matches_pattern(
                code, '^(V[0-9]{0,2}[.]?[0-9]{0,2}|E[0-9]?|E0[0-2][0-9]{1,2}|E030|E8[0-9]{2,3})$'
            ) }}
            then 'ICD10CM'
    end
{% endmacro %}

{#-
    A key that sorts codes in the order of the classification: six ICD-10-CM categories end in a letter and follow
    another category than the alphabet says. The key has one more character than a code of three or more.
-#}
{% macro get_code_sort_key(code) -%}
    concat(
        case substr({{ code }}, 1, 3)
            {%- for category, key in {'C4A': 'C43A', 'C7A': 'C75A', 'C7B': 'C75B', 'D3A': 'D36A', 'M1A': 'M10A', 'Z3A': 'Z36A'}.items() %}
            when '{{ category }}' then '{{ key }}'
            {%- endfor %}
            else concat(substr({{ code }}, 1, 3), case when length({{ code }}) >= 3 then '0' else '' end)
        end,
        substr({{ code }}, 4)
    )
{%- endmacro %}
