"""The page in headless Chromium, with no network."""

import base64
import io
import json
import os
import re
import shutil
import subprocess
from xml.etree import ElementTree
from zipfile import ZipFile

import pytest
from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.support.wait import WebDriverWait

from littlefox.pipeline.runner import Pipeline
from tests.support.reports import read_export
from tests.support.studies import MISSINGNESS_DEMO, NOISE_DEMO, query_warehouse

FLAGS = [
    *("--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"),
    *("--disable-component-update", "--disable-sync", "--host-resolver-rules=MAP * ~NOTFOUND"),
]
TIMEOUT = 60
HOSTILE = """=1+1 </script><img src=x onerror="document.title='ran'"> {{ 7 * 7 }} &amp; \x01"""


@pytest.fixture(scope="module")
def browser():
    chromium, driver = shutil.which("chromium"), shutil.which("chromedriver")
    if not (chromium and driver):
        pytest.skip("chromium and chromedriver are not on PATH")
    options = webdriver.ChromeOptions()
    options.binary_location = chromium
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0
    for flag in [*FLAGS, *(["--no-sandbox"] if is_root else [])]:
        options.add_argument(flag)
    options.set_capability("goog:loggingPrefs", {"performance": "ALL", "browser": "ALL"})
    with webdriver.Chrome(options, Service(driver)) as browser:
        yield browser


def open_report(browser, study, width=1280):
    screen = {"width": width, "height": 900, "deviceScaleFactor": 1, "mobile": False}
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", screen)
    browser.get_log("performance")
    browser.get(study.report_path.as_uri())


def find_element(browser, selector):
    return browser.find_element("css selector", selector)


def read_column(browser, table, number):
    script = "return [...document.querySelectorAll(arguments[0])].map(cell => cell.textContent)"
    return browser.execute_script(script, f"#table-{table} tbody tr:not([hidden]) td:nth-child({number})")


@pytest.fixture(scope="module")
def noise_study(run_shared_study):
    return run_shared_study(NOISE_DEMO, "report")


@pytest.mark.parametrize("settings", [NOISE_DEMO, MISSINGNESS_DEMO], ids=["noise", "missingness"])
def test_the_page_makes_no_request_and_fits_a_phone(browser, run_shared_study, settings):
    study = run_shared_study(settings, "report")
    open_report(browser, study, width=375)
    browser.execute_script("for (const part of document.querySelectorAll('details')) part.open = true")
    events = [json.loads(entry["message"])["message"] for entry in browser.get_log("performance")]
    requests = {event["params"]["request"]["url"] for event in events if event["method"] == "Network.requestWillBeSent"}
    assert {url for url in requests if not url.startswith("data:")} == {study.report_path.as_uri()}
    assert browser.get_log("browser") == []
    assert browser.execute_script("return document.documentElement.scrollWidth") <= 375


def test_searching_the_findings(browser, noise_study):
    open_report(browser, noise_study)
    find_element(browser, "#table-findings input").send_keys("ROBUST")
    robust = set(
        query_warehouse(noise_study, "select block_id from results.findings where verdict = 'robust'")["block_id"]
    )
    assert set(read_column(browser, "findings", 1)) == robust != set()
    tested = query_warehouse(noise_study, "from results.findings where verdict != 'not_estimable'")
    assert find_element(browser, "#table-findings output").text == f"{len(robust)} of {len(tested)} rows"


def test_sorting_the_findings_by_odds_ratio_keeps_the_blanks_last(browser, noise_study):
    open_report(browser, noise_study)
    browser.execute_script("document.querySelector('#table-findings td:nth-child(4)').textContent = '\N{EM DASH}'")
    for descending in (False, True):
        find_element(browser, "#table-findings th:nth-child(4)").click()
        cells = read_column(browser, "findings", 4)
        values = [float(cell.split()[0]) for cell in cells if cell[0].isdigit()]
        assert len(values) > 20
        assert values == sorted(values, reverse=descending)
        assert set(cells[len(values) :]) == {"\N{EM DASH}"}


def test_pointing_at_a_mark_shows_its_tooltip(browser, noise_study):
    open_report(browser, noise_study)
    assert not find_element(browser, "#tooltip").is_displayed()
    mark = find_element(browser, '#figure-findings [role="graphics-symbol"][aria-label]')
    webdriver.ActionChains(browser, duration=0).move_to_element(mark).perform()
    assert "odds ratio" in find_element(browser, "#tooltip").text


def test_users_text_stays_text(browser, run_shared_study):
    study = run_shared_study(MISSINGNESS_DEMO, "report")
    literal = HOSTILE.replace("'", "''")
    query_warehouse(study, f"update marts.icu_variables set name = '{literal}' where position = 1")
    query_warehouse(
        study, f"update validation.checks set description = '{literal}', sql = '{literal}', status = 'failed'"
    )
    Pipeline(study).report.run(with_results=False)

    open_report(browser, study)
    assert browser.title != "ran"
    assert browser.find_elements("css selector", "img") == []
    assert HOSTILE[:-2] in {name.strip() for name in read_column(browser, "missingness_rates", 1)}
    assert f"'{HOSTILE}" in set(read_export(study, "missingness_rates")["Variable"])
    drawing = ElementTree.parse(study.output / "figures" / "measuring_by_site.svg")
    assert any(element.get("aria-label", "").startswith(HOSTILE[:-2]) for element in drawing.iter())


def download_file(browser, selector, directory):
    link = find_element(browser, selector)
    path = directory / link.get_attribute("download")
    link.click()
    WebDriverWait(browser, TIMEOUT).until(lambda _: path.exists() and path.stat().st_size)
    return path.read_bytes()


def test_downloads_work_from_the_single_file(browser, noise_study, tmp_path):
    shutil.copy(noise_study.report_path, tmp_path)
    open_report(browser, noise_study.model_copy(update={"output": tmp_path}))
    browser.execute_cdp_cmd("Browser.setDownloadBehavior", {"behavior": "allow", "downloadPath": str(tmp_path)})
    for name in ("tables/findings.csv", "figures/findings.svg"):
        assert download_file(browser, f'a[href="{name}"]', tmp_path) == (noise_study.output / name).read_bytes()
    image = download_file(browser, 'a[href="figures/findings.png"]', tmp_path)
    exported = (noise_study.output / "figures" / "findings.png").read_bytes()
    # The first 24 bytes are the signature, width and height. A blank image would compress to far less.
    assert image[:24] == exported[:24]
    assert len(image) > len(exported) / 2
    with ZipFile(io.BytesIO(download_file(browser, 'a[href="manuscript.zip"]', tmp_path))) as archive:
        expected = [path for path in (noise_study.output / "manuscript").iterdir() if path.suffix != ".png"]
        assert {name: archive.read(name) for name in archive.namelist()} == {
            f"manuscript/{path.name}": path.read_bytes() for path in expected
        }
    script = "return [...document.querySelectorAll('.exhibit:not(:has(a[download]))')].map(exhibit => exhibit.id)"
    assert browser.execute_script(script) == []
    assert browser.get_log("browser") == []


def print_pages(browser):
    if not shutil.which("pdftotext"):
        pytest.skip("pdftotext is not on PATH")
    pdf = base64.b64decode(browser.execute_cdp_cmd("Page.printToPDF", {})["data"])
    text = subprocess.run(["pdftotext", "-layout", "-", "-"], input=pdf, capture_output=True, check=True).stdout
    return text.decode().split("\f")


def test_the_printed_report_repeats_headings_and_hides_nothing_silently(browser, run_shared_study):
    study = run_shared_study(NOISE_DEMO, "report")
    first = "check_id = (select min(check_id) from validation.checks where severity = 'error')"
    query_warehouse(study, f"update validation.checks set status = 'failed', sql = 'select printed_sql' where {first}")
    Pipeline(study).report.run()
    open_report(browser, study)
    find_element(browser, "#table-findings input").send_keys("no evidence")
    row_count, total = find_element(browser, "#table-findings output").text.split()[:3:2]
    pages = print_pages(browser)

    table_pages = [page for page in pages if re.search(r"No\s.*\d\.\d\d .* Default", page)]
    assert len(table_pages) > 1
    assert all(re.search(r"Block +Diagnoses +Verdict", page) for page in table_pages)
    text = " ".join(" ".join(pages).split())
    assert f"Filtered by the search “no evidence”: {row_count} of {total} rows" in text
    assert "select printed_sql" in text
    assert "Not printed: see tables/not_estimable.csv" in text
    assert "Certain zoonotic bacterial diseases" not in text

    browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {"media": "print"})
    colour = find_element(browser, '.badge[data-value="Failed"]').value_of_css_property("color")
    browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {"media": ""})
    assert colour == "rgba(0, 0, 0, 1)"


@pytest.mark.parametrize("width", [375, 1280])
def test_sql_is_wholly_visible_and_can_be_copied(browser, noise_study, width):
    open_report(browser, noise_study, width)
    browser.execute_cdp_cmd("Emulation.setFocusEmulationEnabled", {"enabled": True})
    browser.execute_cdp_cmd(
        "Browser.grantPermissions", {"permissions": ["clipboardReadWrite", "clipboardSanitizedWrite"]}
    )
    browser.execute_script("for (const part of document.querySelectorAll('#quality details')) part.open = true")
    script = """
        return [...document.querySelectorAll("#quality pre")].map((sql) => sql.scrollWidth <= sql.clientWidth
            && sql.getBoundingClientRect().right <= sql.closest(".scroll").getBoundingClientRect().right)
    """
    assert set(browser.execute_script(script)) == {True}
    button = find_element(browser, "#table-checks_conformance .copy")
    button.click()
    WebDriverWait(browser, TIMEOUT).until(lambda _: button.text == "Copied")
    expected = next(filter(None, read_export(noise_study, "checks_conformance")["SQL"]))
    assert browser.execute_script("return navigator.clipboard.readText()") == expected
    assert "warehouse.duckdb" in find_element(browser, "#table-checks_conformance .note").text


def test_a_block_is_found_by_its_everyday_names_and_codes(browser, noise_study):
    open_report(browser, noise_study)
    search = find_element(browser, "#table-findings input")
    queries = {"hypertension": "I10-I1A", "stroke": "I60-I69"} | dict.fromkeys(["E11", "e11.9", "250.00"], "E08-E13")
    for query, block_id in queries.items():
        search.clear()
        search.send_keys(query)
        assert block_id in (block_ids := read_column(browser, "findings", 1)), query
        assert len(block_ids) <= 2, query
    search.clear()
    search.send_keys("tuberculosis")
    find_element(browser, "#table-findings .search a").click()
    assert read_column(browser, "not_estimable", 1) == ["A15-A19"]


def test_a_phone_shows_the_odds_ratio_without_scrolling_sideways(browser, noise_study):
    open_report(browser, noise_study, width=375)
    cell = find_element(browser, '#table-findings td[data-label="Odds ratio (95% CI)"]')
    estimates = browser.find_elements("xpath", f"//*[@id='figure-findings']//*[name()='text'][.='{cell.text}']")
    visible = [element for element in (cell, *estimates) if element.is_displayed()]
    assert len(visible) >= 2
    assert all(element.rect["x"] > 0 and element.rect["x"] + element.rect["width"] <= 375 for element in visible)


def test_the_answer_precedes_the_appendix(browser, noise_study):
    open_report(browser, noise_study)
    sql = "select count(distinct person_id) as people from marts.finding_cohort group by is_case order by is_case desc"
    cases, controls = query_warehouse(noise_study, sql)["people"]
    byline = find_element(browser, ".byline").text
    assert byline.startswith(f"Outcome: dementia · {cases:,} cases and {controls:,} controls")
    order = browser.execute_script("return [...document.querySelectorAll('main > [id]')].map(part => part.id)")
    assert order[:2] == ["summary", "findings"]
    assert order.index("manuscript") < order.index("appendix") < order.index("performance")
