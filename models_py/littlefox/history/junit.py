"""A comparison as JUnit XML, with one test case for each drift check."""

from xml.etree.ElementTree import Element, SubElement, indent, tostring

from littlefox.history.comparison import DRIFT_CHECKS, Comparison


def export_junit(comparison: Comparison) -> bytes:
    failures = {kind: comparison.list_drifts(kind) for kind in comparison.drift_checks}
    counts = {"tests": str(len(failures)), "failures": str(sum(map(bool, failures.values()))), "errors": "0"}
    root = Element("testsuites", counts, name="littlefox")
    suite = SubElement(root, "testsuite", counts, name=f"drift from {comparison.before} to {comparison.after}")
    for kind, drifts in failures.items():
        case = SubElement(suite, "testcase", classname="drift", name=f"{kind}_drift")
        if drifts:
            failure = SubElement(case, "failure", message=DRIFT_CHECKS[kind])
            failure.text = "\n".join(drift.description for drift in drifts)
    indent(root)
    return tostring(root, encoding="utf-8", xml_declaration=True)
