import bz2
import hashlib

import pytest

from littlefox.core.errors import InputError
from littlefox.pipeline.settings import parse_study
from littlefox.sources import get_load_inputs, load_source
from littlefox.sources.readers import tables
from tests.support.sources import open_loaded_source, parse_noise_study, query_rows, write_files
from tests.support.studies import query_warehouse

FLAT = {
    "people.csv": "person_id,birth_year,sex\n1,1940,F\n",
    "diagnoses.csv": "person_id,date,code,code_system\n1,2010-03-04,0389,9\n",
}


def format_discharge(unit, age, sex, month, *codes):
    return f"102{unit}{age:02}{sex}11{month:02}".ljust(27) + "".join(code.ljust(5, "-") for code in codes).ljust(117)


def test_flat_with_its_optional_tables(tmp_path):
    optional = {
        "people.csv": "person_id,date_of_birth,gender,death_date\n1,03/04/1940,female,2012-01-01\n",
        "visits.csv": "person_id,date\n1,2011-01-01\n",
        "observation_periods.csv": "person_id,start_date,end_date\n1,2009-01-01,2011-12-31\n",
    }
    with open_loaded_source(
        parse_noise_study(write_files(tmp_path, FLAT | optional), {"format": "flat", "path": "."})
    ) as connection:
        assert query_rows(connection, "from people") == [("1", 1940, "female", "2012-01-01", "people.csv", 2)]
        sql = "select person_id, date, code, code_system, source_file, source_row from diagnoses"
        assert query_rows(connection, sql) == [("1", "2010-03-04", "0389", "9", "diagnoses.csv", 2)]
        assert query_rows(connection, "from visits") == [("1", "2011-01-01", "visits.csv", 2)]
        assert query_rows(connection, "select end_date from observation_periods") == [("2011-12-31",)]


def test_a_file_of_several_row_groups_is_corrected_and_checked_like_a_small_one(tmp_path, monkeypatch):
    monkeypatch.setattr(tables, "_INSERT_ROW_COUNT", 1)
    text = "person_id,date,code\n" + "1,03/04/2010,4019\n" * 300_000
    study = parse_noise_study(write_files(tmp_path, FLAT), {"format": "flat", "path": "."})
    write_files(tmp_path, {"diagnoses.csv": text + "1,25/12/2010,042\n"})
    with open_loaded_source(study) as connection:
        counts = query_rows(connection, "select date, count(*) from diagnoses group by date")
    assert counts == [("2010-04-03", 300_000), ("2010-12-25", 1)]
    write_files(tmp_path, {"diagnoses.csv": text + "1,25/12/2010,42\n"})
    with pytest.raises(InputError, match="leading zeros"):
        load_source(study)


def test_nhds_fields(tmp_path):
    lines = [
        format_discharge(1, 83, 2, 11, "0389", "V5861", *["311"] * 12, "E8889"),
        format_discharge(2, 11, 1, 2, "042"),
    ]
    write_files(tmp_path, {"NHDS10.PU.txt.bz2": bz2.compress("\r\n".join(lines).encode())})
    with open_loaded_source(parse_noise_study(tmp_path, {"format": "nhds", "path": "."})) as connection:
        assert query_rows(connection, "select person_id, birth_year, sex from people") == [
            ("1", 1927, "F"),
            ("2", 2010, "M"),
        ]
        assert query_rows(connection, "select person_id, date, code, count(*) from diagnoses group by all") == [
            ("1", "2010-11-01", "0389", 1),
            ("1", "2010-11-01", "311", 12),
            ("1", "2010-11-01", "E8889", 1),
            ("1", "2010-11-01", "V5861", 1),
            ("2", "2010-02-01", "042", 1),
        ]


def test_synpuf_people_recur_and_claims_come_in_three_kinds(tmp_path):
    people = "DESYNPUF_ID,BENE_BIRTH_DT,BENE_DEATH_DT,BENE_SEX_IDENT_CD\n"
    claims = "DESYNPUF_ID,CLM_FROM_DT,ICD9_DGNS_CD_1,ICD9_DGNS_CD_2"
    files = {
        "DE1_0_2008_Beneficiary_Summary_File_Sample_1.csv": people + "0A,19400101,,1\n0B,19300101,,2\n",
        "DE1_0_2009_Beneficiary_Summary_File_Sample_1.csv": people + "0A,19400101,20090601,1\n",
        "DE1_0_2010_Beneficiary_Summary_File_Sample_1.csv": people + "0B,19300101,,2\n",
        "DE1_0_2008_to_2010_Inpatient_Claims_Sample_1.csv": claims + ",CLM_ADMSN_DT\n0A,,0389,4019,20080105\n",
        "DE1_0_2008_to_2010_Inpatient_Claims_Sample_1.zip": "the archive that it came in",
        "DE1_0_2008_to_2010_Outpatient_Claims_Sample_1.csv": claims + "\n0B,20080301,,\n",
        "DE1_0_2008_to_2010_Carrier_Claims_Sample_1A.csv": claims + "\n0B,20100401,V762,\n",
    }
    with open_loaded_source(
        parse_noise_study(write_files(tmp_path, files), {"format": "synpuf", "path": "."})
    ) as connection:
        assert query_rows(connection, "select person_id, birth_year, sex, death_date from people") == [
            ("0A", 1940, "M", "2009-06-01"),
            ("0B", 1930, "F", None),
        ]
        assert query_rows(connection, "select date, code from diagnoses") == [
            ("2008-01-05", "0389"),
            ("2008-01-05", "4019"),
            ("2010-04-01", "V762"),
        ]
        assert query_rows(connection, "select date from visits") == [("2008-01-05",), ("2008-03-01",), ("2010-04-01",)]
        assert query_rows(connection, "select person_id, start_date, end_date from observation_periods") == [
            ("0A", "2008-01-01", "2009-06-01"),
            ("0B", "2008-01-01", "2008-12-31"),
            ("0B", "2010-01-01", "2010-12-31"),
        ]


@pytest.mark.parametrize(
    ("source", "files", "cause"),
    [
        ({"format": "flat", "path": None}, {}, "needs the directory"),
        ({"format": "nhds", "path": "absent"}, {}, "absent does not exist"),
        ({"format": "nhds"}, {}, "has no NHDS10"),
        (
            {"format": "nhds"},
            {"NHDS10.PU.txt": format_discharge(1, 83, 2, 11, "311")[:40]},
            "line 1: not a complete record",
        ),
        ({"format": "nhds"}, {"NHDS10.PU.txt.bz2": bz2.compress(b"10" * 999)[:-9]}, "truncated"),
        ({"format": "flat"}, FLAT | {"diagnoses.csv": "person_id,date,code\n"}, "has a header but no rows"),
        ({"format": "synpuf"}, {}, "has no DE1_0_"),
        ({"format": "omop"}, FLAT, "has no `person` table"),
        ({"format": "flat", "path": "people.csv"}, FLAT, "name the directory"),
        ({"format": "flat", "files": {"visit": "v.csv"}}, FLAT, r"source\.files\.visit: this format has no such table"),
        ({"format": "flat", "files": {"visits": "v.csv"}}, FLAT, r"source\.files\.visits: no data file"),
        ({"format": "flat", "columns": {"people": {"height": "a"}}}, FLAT, r"people\.height: no such column"),
        ({"format": "flat", "columns": {"people": {"death_date": "DOD"}}}, FLAT, "no column `DOD`"),
        ({"format": "flat", "gem": "absent.txt"}, FLAT, r"source\.gem: there is no file"),
    ],
)
def test_a_source_that_cannot_be_read_names_the_cause(tmp_path, source, files, cause):
    study = parse_noise_study(write_files(tmp_path, files), {"path": "."} | source)
    with pytest.raises(InputError, match=cause):
        open_loaded_source(study)


def test_only_what_changes_raw_reloads(tmp_path):
    def get_inputs(source=None, **settings):
        return get_load_inputs(
            parse_noise_study(tmp_path, {"format": "flat", "path": "."} | (source or {}), **settings)
        )

    write_files(tmp_path, FLAT | {"list.txt": "428"})
    first = get_inputs()
    assert get_inputs(noise={"rates": [0.4]}, models=["svm"], seed=2, cohort={"min_age": 1}) == first
    assert get_inputs({"date_order": "dmy"}) != first
    assert get_inputs(cohort={"exclude_features": ["R41"]}) != first
    with_list = get_inputs(cohort={"outcome": "list.txt"})
    assert first != with_list != get_inputs(cohort={"exclude_features": "list.txt"})
    write_files(tmp_path, {"list.txt": "4280"})
    assert get_inputs(cohort={"outcome": "list.txt"}) != with_list
    write_files(tmp_path, {"visits.csv": "person_id,date\n"})
    assert get_inputs() != first


def test_each_input_file_is_recorded_and_a_failed_load_keeps_the_last(tmp_path):
    study = parse_noise_study(write_files(tmp_path, FLAT), {"format": "flat", "path": "."})
    recorded = [(name, len(text), hashlib.sha256(text.encode()).hexdigest()) for name, text in sorted(FLAT.items())]
    with open_loaded_source(study) as connection:
        assert query_rows(connection, "from raw.input_files") == recorded
        write_files(tmp_path, {"diagnoses.csv": "person_id\n"})
    with pytest.raises(InputError):
        load_source(study)
    assert query_warehouse(study, "select code from raw.flat_diagnoses").code.tolist() == ["0389"]


def test_a_directory_of_files_is_recorded_as_one_because_their_names_may_be_ids(tmp_path):
    def get_recorded_files(second):
        shards = {"diagnoses/p17.csv": FLAT["diagnoses.csv"], "diagnoses/p18.csv": second}
        write_files(tmp_path, {"people.csv": FLAT["people.csv"]} | shards)
        with open_loaded_source(parse_noise_study(tmp_path, {"format": "flat", "path": "."})) as connection:
            return query_rows(connection, "from raw.input_files")

    directory, people = get_recorded_files(FLAT["diagnoses.csv"].replace("0389", "0380"))
    assert (directory[:2], people[0]) == (("diagnoses/", 2 * len(FLAT["diagnoses.csv"])), "people.csv")
    assert get_recorded_files(FLAT["diagnoses.csv"].replace("0389", "0388"))[0][2] != directory[2]


@pytest.mark.real_data
def test_nhds_and_its_flat_copy_give_the_same_rows(tmp_path, data):
    digests = []
    for source in ({"format": "nhds", "path": data / "nhds2010"}, {"format": "flat", "path": data / "nhds2010_flat"}):
        with open_loaded_source(parse_noise_study(tmp_path, source)) as connection:
            digests.append(
                query_rows(connection, "select count(*), sum(hash(person_id, birth_year, sex)) from people")
                + query_rows(
                    connection, "select count(*), sum(hash(person_id, date, code, code_system)) from diagnoses"
                )
            )
    assert digests[0] == digests[1]
    assert digests[0][0][0] == 151_551


def test_times_with_and_without_offsets_need_a_time_zone(tmp_path):
    def load_times(**settings):
        source = {"format": "flat", "path": "."} | settings
        with open_loaded_source(parse_study({"study": "missingness", "source": source}, tmp_path / "s.yml")) as raw:
            return query_rows(raw, "select admitted_at, time from raw.flat_stays, raw.flat_measurements")

    files = {
        "stays.csv": "stay_id,admitted_at\n1,2021-01-10 08:00\n",
        "measurements.csv": "stay_id,time,variable,value\n1,2021-01-10T08:30-05:00,HR,70\n",
        "labels.csv": "stay_id,task,label\n1,mortality,0\n",
    }
    write_files(tmp_path, files)
    with pytest.raises(InputError, match=r"stays\.csv: `admitted_at`.*measurements\.csv: `time`.*source\.time_zone"):
        load_times()
    assert load_times(time_zone="America/New_York") == [("2021-01-10T13:00:00", "2021-01-10T13:30:00")]
