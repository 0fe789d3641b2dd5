"""The limitations of the study's design, for a manuscript."""

from littlefox.reporting.content import Section
from littlefox.studies.missingness.sections import common, counts, design


def build_section(data: common.IcuData) -> Section | None:
    tasks = data.get_table(common.TASKS)
    if tasks.empty:
        return None
    is_external = data.study.test_source or counts.is_external(data) or design.get_design(data) == "leave_one_site_out"
    sentences = {
        "The records were not collected to answer this question, and their labels were taken as recorded. Which tests "
        "are ordered reflects local practice and clinicians' suspicion, so a gain from missingness indicators may not "
        "hold at another time or site. The evaluation was retrospective, and does not show that a model would improve "
        "care.": True,
        "Training and test stays shared their sites, so performance elsewhere is unknown.": not is_external,
        "Whole-stay tasks used the record up to its end, whose length and last hours can reveal the outcome.": (
            "stay" in set(tasks["kind"]) and not design.describe_window(data)
        ),
        "Each model was trained once, so the intervals omit the variation between training runs.": (
            data.study.models and data.study.seeds == 1
        ),
        "Some tasks had too few events for a conclusion.": design.build_event_answers(data),
    }
    return Section("limitations", "Limitations", [" ".join(text for text, applies in sentences.items() if applies)])
