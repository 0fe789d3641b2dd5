"""Names that suggest a table or column without proving it.

`littlefox init` proposes them. The load never reads by them: it stops if one would be left out unnoticed.
Patterns are matched against names in lower case without separators.
"""

import re

from littlefox.core.names import normalize_name

_ID = "(id|key|num|number|no|nbr|identifier)"
_WHEN = "(date|dt|dttm|datetime|time|timestamp|ts|on|at)"
_DIAGNOSIS = "(dx|diag|diagnosis|dgns|icd|i10|icd0?9(cm)?|icd10(cm)?)"
_PRINCIPAL = "(principal|primary|prncpal|prin|main)"
_RANK = f"({_PRINCIPAL}|secondary|sec|other|oth|additional)"

_COLUMNS = {
    "person_id": f"(unique)?(person|patient|pat|pt|p|subject|member|bene|enrol|enrollee|participant){_ID}?|(pat)?mrn",
    "stay_id": f"(patientunit|icu)?(stay|encounter|enc|admission|visit|record){_ID}|csn",
    "birth_year": "(patient|pat|bene)?((birth|brth)(date|dt|datetime|day|year|yr)|(date|year|yr)(of)?birth|dob|yob)",
    "sex": "(patient|pat|birth|legal|admin)?(sex|gender)(atbirth|code|cd|c)?",
    "age": "(patient|admission|admit|anchor)?age((in)?(years|yrs)|atadmission|atvisit)?",
    "death_date": f".*(death|dth|died|deceased){_WHEN}|.*{_WHEN}(of)?(death|died|deceased)|dod(hosp|ssn)?",
    "date": f"{_WHEN}|dos|dateof(service|visit|diagnosis)|(?!.*(birth|death|end|thru|load|update|creat)).+(date|dt)",
    "code": f"{_RANK}?{_DIAGNOSIS}+(code|cd)?\\d*(code|cd)?|{_RANK}code\\d*",
    "code_system": f"({_DIAGNOSIS}|code|coding)+(version|ver|vrsn|system|sys|flag|indicator|set)(cd)?\\d*"
    f"|{_DIAGNOSIS}?(code|icd|dx)type\\d*|system|vocabulary(id)?|terminology",
    "status": f"({_DIAGNOSIS}\\d*|problem|condition|verification|clinical)*(status|certainty|qualifier)(code|cd)?\\d*"
    "|(is)?(ruled?out|suspected)(flag|ind|yn)?",
    "position": f"{_DIAGNOSIS}?(position|pos|rank|seq|sequence|priority)(num|number|no|nbr)?",
    "start_date": f".*(start|begin|effective|eff|from){_WHEN}?",
    "end_date": f".*(end|stop|term|termination|thru|to){_WHEN}|end|stop",
    "site": f"(care)?(hospital|hosp|site|facility|center|centre|institution)({_ID}|name|code)?",
    "icu_type": "(first)?careunit|(icu|unit)(type|name)?|ward",
    "height": "(admission)?height(cm)?",
    "length_of_stay": "(icu)?(los|lengthofstay)(days)?",
    "admitted_at": f"(icu|unit)?(admit|admitted|admission|in){_WHEN}",
    "discharged_at": f"(icu|unit)?(discharge|discharged|out){_WHEN}",
    "time": f"(chart|charted|recorded|measured|measurement|observation|event|result|collected|taken)?{_WHEN}",
    "variable": "(variable|parameter|item|test|lab|measurement|component|signal)(name|id|label)?|name",
    "value": "(result|numeric|measurement|lab)?(value|val|result)(num|asnumber)?",
    "unit": "(result|value|reference)?(units?|uom)(ofmeasure|sourcevalue)?",
    "task": "(task|outcome)(name)?",
    "label": "label|target|y|value",
}
_TABLES = {
    "people": "people|person|patient|member|demograph|roster|beneficiar",
    "diagnoses": "diagnos|dx|condition|problem|icd",
    "visits": "visit|encounter",
    "observation_periods": "observationperiod|enrol|coverage|eligib",
    "stays": "stay|admission|encounter|patient",
    "measurements": "measurement|vital|lab(?!el)|chart|observation|flowsheet",
    "labels": "label|outcome",
}


def compact_name(name: str) -> str:
    """`Person ID`, `PersonId` and `person_id` all become `personid`."""
    return normalize_name(name).replace("_", "")


def suggests_column(name: str, column_name: str) -> bool:
    return column_name in _COLUMNS and bool(re.fullmatch(_COLUMNS[column_name], compact_name(name)))


def suggests_table(name: str, table_name: str) -> bool:
    return bool(re.search(_TABLES.get(table_name, compact_name(table_name)), compact_name(name)))


def is_principal_diagnosis(name: str) -> bool:
    return bool(re.match(_PRINCIPAL, compact_name(name)))


def is_ranked_diagnosis(name: str) -> bool:
    """Whether the name is like DX2, ICD9_DGNS_CD_3 or principal_diagnosis."""
    name = compact_name(name)
    is_ranked = re.match(_RANK, name) or re.search(r"\d", re.sub(r"icd(0?9|10)|i10", "", name))
    return bool(is_ranked) and (suggests_column(name, "code") or bool(re.fullmatch(r"(code|icd)\d+", name)))
