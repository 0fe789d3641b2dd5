import re
from pathlib import Path

import pytest

from littlefox.pipeline.settings import parse_study
from tests.support.corruption import read_checks, run_check_after
from tests.support.studies import NOISE_DEMO

PAGE = (Path(__file__).parents[2] / "docs" / "validation.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("name", ["noise", "missingness"])
def test_the_page_lists_every_check_as_it_is(name):
    study = parse_study({"study": name, "source": {"format": "demo"}}, Path("study.yml"))
    for suite in read_checks(study).values():
        [check] = suite.expectations
        row = f"| `{check.id}` | {check.severity} | {check.category} | {check.threshold:g} |"
        assert row in PAGE, "run `make docs`"


def test_the_example_suite_runs(run_shared_study, tmp_path):
    (tmp_path / "cohort.yml").write_text(re.search("```yaml\n(table:.*?)```", PAGE, re.DOTALL)[1])
    demo = run_shared_study(NOISE_DEMO, "build")
    own = {"expectations": ".", "thresholds": {"recent_index_dates": 2015}}
    checks = read_checks(parse_study(NOISE_DEMO | {"validation": own}, tmp_path / "study.yml"))
    assert run_check_after("", checks["not_too_old"], demo, tmp_path / "out").status != "broken"
    recent = run_check_after("", checks["recent_index_dates"], demo, tmp_path / "out")
    assert (recent.status, recent.detail) == ("failed", "test, train")
