"""NHAMCS emergency visits at 55 or older: ten conditions, each recorded both as a code and on the chart's checklist."""

import tempfile
import zipfile
from pathlib import Path

import pandas as pd
import pyreadstat
import statsmodels.api as sm

MIN_AGE = 55
# block_id: (ICD-10-CM prefixes, checklist items)
BLOCKS = {
    "diabetes": (("E08", "E09", "E10", "E11", "E13"), ["DIABTYP0", "DIABTYP1", "DIABTYP2"]),
    "hypertension": (("I10", "I11", "I12", "I13", "I15", "I16"), ["HTN"]),
    "heart_failure": (("I50", "I110", "I130", "I132"), ["CHF"]),
    "copd": (("J41", "J42", "J43", "J44"), ["COPD"]),
    "asthma": (("J45",), ["ASTHMA"]),
    "kidney_disease": (("N18", "I12", "I13"), ["CKD", "ESRD"]),
    "depression": (("F32", "F33", "F341"), ["DEPRN"]),
    "hyperlipidaemia": (("E78",), ["HYPLIPID"]),
    "coronary_disease": (("I20", "I21", "I22", "I23", "I24", "I25"), ["CAD"]),
    "obesity": (("E66",), ["OBESITY"]),
}
# outcome: (survey item, values that make a case)
OUTCOMES = {
    "dementia": ("ALZHD", [1]),
    "admission": ("ADMITHOS", [1]),
    "ambulance": ("ARREMS", [1]),
    "nursing_home": ("RESIDNCE", [2]),
    "ct_scan": ("CATSCAN", [1]),
    "urgent_triage": ("IMMEDR", [1, 2]),
}
# External-cause categories stand for the outcomes. They are in no block, and real codes in them are dropped.
MARKER_CODES = dict(zip(OUTCOMES, ["Y21", "Y22", "Y23", "Y24", "Y25", "Y26"], strict=True))
DIAGNOSIS_COLUMNS = [f"DIAG{position}" for position in range(1, 6)]
_BLANK_CHECKLIST = 2


def read_visits(data_directory: Path) -> pd.DataFrame:
    """The visits of every year in `data_directory`/nhamcs_ed that have a checklist, indexed from 0."""
    columns = ["YEAR", "AGE", "SEX", "NOCHRON", *DIAGNOSIS_COLUMNS, *(item for item, _ in OUTCOMES.values())]
    columns += [item for _, items in BLOCKS.values() for item in items]
    years = []
    for path in sorted((data_directory / "nhamcs_ed").glob("*.zip")):
        with zipfile.ZipFile(path) as archive, tempfile.TemporaryDirectory() as directory:
            [member] = [name for name in archive.namelist() if name.lower().endswith(".sas7bdat")]
            years.append(pyreadstat.read_sas7bdat(archive.extract(member, directory), usecols=columns)[0])
    visits = pd.concat(years)
    return visits[(visits["AGE"] >= MIN_AGE) & (visits["NOCHRON"] != _BLANK_CHECKLIST)].reset_index(drop=True)


def get_checklist_blocks(visits: pd.DataFrame) -> pd.DataFrame:
    return pd.DataFrame({block_id: visits[items].eq(1).any(axis=1) for block_id, (_, items) in BLOCKS.items()})


def get_coded_blocks(visits: pd.DataFrame) -> pd.DataFrame:
    codes = visits[DIAGNOSIS_COLUMNS].stack()
    return pd.DataFrame(
        {block_id: codes.str.startswith(prefixes).groupby(level=0).any() for block_id, (prefixes, _) in BLOCKS.items()}
    )


def get_case_flags(visits: pd.DataFrame, outcome: str) -> pd.Series:
    item, values = OUTCOMES[outcome]
    return visits[item].isin(values)


def fit_reference(visits: pd.DataFrame, outcome: str, blocks: pd.DataFrame) -> pd.DataFrame:
    """statsmodels' logistic regression of the outcome on `blocks`, age, age squared and sex."""
    age = (visits["AGE"] - 70) / 10
    design = blocks.astype(float).assign(intercept=1.0, age=age, age_squared=age**2, sex=visits["SEX"])
    fit = sm.Logit(get_case_flags(visits, outcome).astype(float), design).fit(disp=False)
    return pd.DataFrame({"reference": fit.params, "reference_error": fit.bse}).loc[list(BLOCKS)]


def write_flat_tables(visits: pd.DataFrame, directory: Path) -> None:
    """Write the `flat` tables, features.csv, and review.csv with every checklist. A visit is a person."""
    codes = visits[DIAGNOSIS_COLUMNS].stack().droplevel(1).str.rstrip("-")
    codes = codes[codes.str.match(r"[A-Z]\d") & ~codes.str.startswith(tuple(MARKER_CODES.values()))]
    markers = [pd.Series(code, visits.index[get_case_flags(visits, name)]) for name, code in MARKER_CODES.items()]
    diagnoses = pd.concat([codes, *markers]).to_frame("code").assign(code_system="ICD10CM")
    years = visits["YEAR"].astype(int)
    people = pd.DataFrame({"birth_year": years - visits["AGE"].astype(int), "sex": visits["SEX"].map({1: "F", 2: "M"})})
    (directory / "data").mkdir(exist_ok=True)
    people.to_csv(directory / "data" / "people.csv", index_label="person_id")
    diagnoses.join(years.astype(str).rename("date") + "-07-01").to_csv(
        directory / "data" / "diagnoses.csv", index_label="person_id"
    )
    features = [(block_id, "ICD10CM", code) for block_id, (prefixes, _) in BLOCKS.items() for code in prefixes]
    pd.DataFrame(features, columns=["block_id", "code_system", "code"]).to_csv(directory / "features.csv", index=False)
    review = (
        get_checklist_blocks(visits).astype(int).melt(var_name="block_id", value_name="present", ignore_index=False)
    )
    review.to_csv(directory / "review.csv", index_label="person_id")
