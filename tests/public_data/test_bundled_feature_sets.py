"""The bundled feature sets against their source tables, and blocks of drugs and concepts on public data."""

import pandas as pd
import pytest

from scripts.convert_meps import convert_meps
from tests.support.sources import parse_noise_study, write_files
from tests.support.sql_models import ModelBuilder

pytestmark = pytest.mark.real_data


def read_text_table(path):
    return pd.read_csv(path, dtype=str, keep_default_na=False)


def list_pairs(rows, *columns):
    return set(rows[list(columns)].itertuples(index=False, name=None))


@pytest.fixture(scope="module")
def ccsr(data):
    table = read_text_table(data / "code_sets" / "ccsr_v2022_1.csv.gz").rename(columns={"I10_DX": "code"})
    return table.melt("code", [f"CCSR{number}" for number in range(1, 7)], value_name="block_id").query("block_id > ''")


@pytest.fixture(scope="module")
def gem(data):
    columns = ["icd9_code", "code", "flags"]
    return pd.read_csv(data / "icd" / "2018_I9gem.txt", sep=r"\s+", names=columns, dtype=str).query("code != 'NoDx'")


@pytest.fixture(scope="module")
def assignments(tmp_path_factory, data, ccsr, gem):
    """The blocks that one build gives to every ICD-10-CM code of CCSR and every ICD-9-CM code of the GEM."""
    directory = tmp_path_factory.mktemp("feature_sets")
    rows = [f"1,2016-01-01,{code},ICD10CM\n" for code in set(ccsr.code)]
    rows += [f"1,2014-01-01,{code},ICD9CM\n" for code in set(gem.icd9_code)]
    files = {
        "people.csv": "person_id,birth_year,sex\n1,1940,F\n",
        "diagnoses.csv": "person_id,date,code,code_system\n" + "".join(sorted(rows)),
    }
    write_files(directory / "data", files)
    features = ["icd10_categories", "ccsr", "charlson", "elixhauser"]
    source = {"format": "flat", "path": "data", "gem": str(data / "icd" / "2018_I9gem.txt")}
    builder = ModelBuilder(parse_noise_study(directory, source, features=features))
    relations = map(builder.build_relation, ("int_parsed_codes", "int_chosen_code_blocks", "code_blocks"))
    return builder.connection.sql(
        """
        select written_system as code_system, written_code as code, block_id, name
        from {} inner join {} using (code_number) inner join {} using (block_id)
    """.format(*relations)
    ).df()


def select_pairs(assignments, code_system, block_pattern, column="block_id"):
    is_selected = (assignments.code_system == code_system) & assignments.block_id.str.fullmatch(block_pattern)
    return list_pairs(assignments[is_selected], "code", column)


def test_ccsr_equals_its_table(assignments, ccsr, gem):
    assert select_pairs(assignments, "ICD10CM", r"[A-Z]{3}\d{3}") == list_pairs(ccsr, "code", "block_id")
    # The table lacks a few targets of the GEM, which later editions subdivided.
    incomplete = set(gem.icd9_code[~gem.code.isin(ccsr.code)])
    mapped = {pair for pair in select_pairs(assignments, "ICD9CM", r"[A-Z]{3}\d{3}") if pair[0] not in incomplete}
    assert len(incomplete) < 100
    assert mapped == list_pairs(gem[~gem.icd9_code.isin(incomplete)].merge(ccsr), "icd9_code", "block_id")


def test_icd10_categories_equal_the_tabular_list(assignments, data, ccsr, gem):
    titles = read_text_table(data / "icd" / "category_to_section_2026-04.csv").set_index("category").title
    assert select_pairs(assignments, "ICD10CM", r"\w{3}", "name") == {(code, titles[code[:3]]) for code in ccsr.code}
    assert select_pairs(assignments, "ICD9CM", r"\w{3}") == list_pairs(
        gem.assign(code=gem.code.str[:3]), "icd9_code", "code"
    )


@pytest.mark.parametrize("name", ["charlson", "elixhauser"])
def test_comorbidities_equal_quans_lists(assignments, data, ccsr, gem, name):
    table = read_text_table(data / "code_sets" / f"{name.upper()}_QUAN.csv")
    for code_system, column, codes in (("ICD9CM", "icd9_codes", gem.icd9_code), ("ICD10CM", "icd10_codes", ccsr.code)):
        expected = {
            (code, category)
            for category, pattern in zip(table.category, table[column], strict=True)
            for code in codes[codes.str.match(f"(?:{pattern})")]
        }
        assert len(expected) > 500 and select_pairs(assignments, code_system, f"{name}_.*", "name") == expected


def test_phecodex_loads_as_published(tmp_path, data, capsys):
    path = data / "code_sets" / "phecodeX.csv.gz"
    files = {
        "people.csv": "person_id,birth_year,sex\n1,1940,F\n",
        "diagnoses.csv": "person_id,date,code\n1,2016-01-01,I10\n",
    }
    write_files(tmp_path / "data", files)
    builder = ModelBuilder(parse_noise_study(tmp_path, {"format": "flat", "path": "data"}, features=str(path)))
    assert "skipped 1 of 156,672 codes as malformed: `51.692`" in "".join(capsys.readouterr())
    table = read_text_table(path).query("ICD != '51.692'")
    # A trailing X is padding.
    table = table.assign(system="ICD" + table.flag + "CM", code=table.ICD.str.replace(".", "").str.rstrip("X"))
    loaded = builder.query_rows("block_codes", "block_id, code_system, code", "not is_prefix")
    assert set(loaded) == list_pairs(table, "phecode", "system", "code")


def list_common_codes(rows, column, person_column):
    people = rows.groupby(column)[person_column].nunique()
    return set(people.index[people > 20])


def test_eunomia_has_a_cohort_by_default(tmp_path, data):
    builder = ModelBuilder(parse_noise_study(tmp_path, {"format": "omop", "path": str(data / "omop_eunomia")}))
    [(case_count, control_count)] = builder.query_rows("cohort", "count_if(is_case), count_if(not is_case)")
    assert case_count > 50 and control_count > 50
    conditions = read_text_table(data / "omop_eunomia" / "CONDITION_OCCURRENCE.csv.gz")
    concept_ids = list_common_codes(
        conditions[conditions.CONDITION_SOURCE_VALUE.str.isdigit()], "CONDITION_CONCEPT_ID", "PERSON_ID"
    )
    blocks = dict(builder.query_rows("code_blocks", "block_id, name", "chapter = 'Conditions'"))
    assert set(blocks) == {f"CONCEPT:{concept_id}" for concept_id in concept_ids}
    assert blocks["CONCEPT:313217"] == "Atrial fibrillation"
    assert builder.query_rows("block_features", condition="block_id = 'CONCEPT:378419'") == []


def test_mimic_demo_has_drug_blocks(tmp_path, data):
    more = data / "omop_mimic_demo_more"
    files = {name: str(more / f"{name}.csv.gz") for name in ("drug_exposure", "procedure_occurrence")}
    source = {"format": "omop", "path": str(data / "omop_mimic_demo"), "files": files}
    builder = ModelBuilder(parse_noise_study(tmp_path, source, features=["drugs", "procedures"]))
    drugs = read_text_table(files["drug_exposure"]).query("drug_concept_id != '0'")
    expected = {f"CONCEPT:{concept_id}" for concept_id in list_common_codes(drugs, "drug_concept_id", "person_id")}
    blocks = builder.query_rows("code_blocks", "block_id", "chapter = 'Drugs' and block_id like 'CONCEPT:%'")
    assert len(expected) > 20 and {block_id for (block_id,) in blocks} == expected
    assert builder.query_rows("code_blocks", condition="chapter = 'Procedures'")


def test_meps_has_drug_blocks(tmp_path, data):
    convert_meps(data / "meps", tmp_path / "data")
    builder = ModelBuilder(parse_noise_study(tmp_path, {"format": "flat", "path": "data"}, features="drugs"))
    drugs = read_text_table(data / "meps" / "drugs.csv.gz").query("RXDRGNAM not in ('-9', '-15')")
    people = read_text_table(tmp_path / "data" / "people.csv").query("birth_year != ''")
    expected = list_common_codes(drugs[drugs.PERSON_ID.isin(people.person_id)], "RXDRGNAM", "PERSON_ID")
    assert len(expected) > 300 and {name for (name,) in builder.query_rows("code_blocks", "name")} == expected
