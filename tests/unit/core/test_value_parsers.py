import re
from datetime import UTC, date, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from littlefox.core.value_parsers import AmbiguousValue, parse_date, parse_number, parse_timestamp, parse_year

seeded = settings(derandomize=True, max_examples=100, deadline=None, database=None)
timestamps = st.datetimes(datetime(1900, 1, 1), datetime(2200, 1, 1)).map(
    lambda timestamp: timestamp.replace(microsecond=0)
)
UNAMBIGUOUS_DAYS = ["%Y-%m-%d", "%Y/%m/%d", "%Y%m%d", "%d-%b-%Y", "%d%b%Y", "%B %d, %Y", "%A %d %B %Y", "%Y.%m.%d"]


def select_value(value, index):
    return value[index] if isinstance(value, AmbiguousValue) else value


@seeded
@given(timestamps, st.sampled_from(UNAMBIGUOUS_DAYS), st.sampled_from([" %H:%M:%S", "T%H:%M:%S", " %I:%M:%S %p"]))
def test_strftime_output_round_trips(timestamp, day, clock):
    assert parse_date(timestamp.strftime(day)) == parse_date(timestamp.strftime(day + clock)) == timestamp.date()
    assert parse_timestamp(timestamp.strftime(day + clock)) == timestamp
    assert parse_year(timestamp.strftime(day)) == timestamp.year


@seeded
@given(timestamps)
def test_day_first_and_month_first_are_both_offered(timestamp):
    assert select_value(parse_timestamp(timestamp.strftime("%d.%m.%Y %H:%M:%S")), 0) == timestamp
    assert select_value(parse_date(timestamp.strftime("%d. %m. %Y.")), 0) == timestamp.date()
    assert select_value(parse_date(f"{timestamp.month}/{timestamp.day}/{timestamp.year}"), 1) == timestamp.date()


@seeded
@given(st.integers(-(10**9), 10**9), st.integers(0, 4))
def test_numbers_are_read_under_their_own_decimal_mark(digits, decimals):
    text = f"{digits / 10**decimals:,.{decimals}f}"
    assert select_value(parse_number(text), 0) == digits / 10**decimals
    assert select_value(parse_number(text.translate(str.maketrans(",.", ".,"))), 1) == digits / 10**decimals


@seeded
@given(st.text("0123456789 /-.,:+TZeEaprm²", max_size=24))
def test_arbitrary_text_gives_none_or_a_value_made_of_its_digits(text):
    for index in (0, 1):
        for parsed in (select_value(parse_date(text), index), select_value(parse_timestamp(text), index)):
            assert parsed is None or f"{parsed.year:04}" in text
    if (number := select_value(parse_number(text), 0)) is not None and "e" not in text.lower():
        assert number == float(re.sub("[ ,]", "", text))


def test_a_timestamp_keeps_its_offset_and_a_date_ignores_it():
    for text in ("2010-03-04 23:30:00-05:00", "4 Mar 2010 11:30 PM -0500", "2010/03/04 23:30 GMT-5"):
        assert parse_timestamp(text) == datetime(2010, 3, 5, 4, 30, tzinfo=UTC)
    assert parse_timestamp("2010-03-04 23:30 EST") is None
    assert parse_date("2010-03-04 23:30:00-05:00") == date(2010, 3, 4)
    assert parse_timestamp("2010-03-04 23:30:00 UTC") == datetime(2010, 3, 4, 23, 30, tzinfo=UTC)
    assert parse_timestamp("04MAR2010:23:30:00") == datetime(2010, 3, 4, 23, 30)


@pytest.mark.parametrize("text", ["2010", "2010-03", "March 2010", "10-03-04", "40241", "2010-02-30", "04032010"])
def test_a_date_is_never_completed_by_guessing(text):
    assert parse_date(text) is None


@pytest.mark.parametrize("text", ["<5", "1,2,3", "inf", "1e999", "12 mg", "-", "1_000"])
def test_invalid_numbers_are_none(text):
    assert parse_number(text) is None


@pytest.mark.parametrize(
    "text", ["13JAN20:20:30:00", "13-JAN-20 08.30.00.000000 PM", "13-JAN-20 08.30.00.000000000 PM"]
)
def test_sas_and_oracle_timestamps(text):
    assert parse_timestamp(text, "dmy") == datetime(2020, 1, 13, 20, 30)
    assert parse_date(text, "dmy") == date(2020, 1, 13)
    assert parse_date(text) is None
