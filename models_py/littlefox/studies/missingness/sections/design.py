"""How the test stays were chosen, which hours the models saw, and what to do about too few events."""

from littlefox.reporting.content import Answer
from littlefox.reporting.data import Query, iter_rows
from littlefox.reporting.formatting import join_words
from littlefox.studies.missingness.sections import common
from littlefox.studies.missingness.sections.common import IcuData
from littlefox.studies.missingness.sections.counts import DESIGN, has_folds
from littlefox.studies.missingness.thresholds import MIN_EVENT_COUNT

_WINDOW = Query("select distinct input_hours from marts.icu_tasks where kind = 'stay'", public="input_hours")


def get_design(data: IcuData) -> str:
    return data.get_table(DESIGN)["design"].iloc[0]


def describe_design(data: IcuData) -> str | None:
    """None for a holdout, whose description depends on the sites."""
    [row] = iter_rows(data.get_table(DESIGN))
    # A date that follows from `test_share` is one stay's admission date.
    period = f"from {data.study.split.test_from}" if data.study.split.test_from else "last"
    return {
        "cross_validation": f"Each stay was scored by models trained on other patients, in {row.folds}-fold "
        "cross-validation, so this is internal validation.",
        "leave_one_site_out": f"Each of {row.folds} sites was scored by models trained on the other sites, so this is "
        "internal-external validation.",
        "by_date": f"The test stays were admitted {period}, after the training stays, so this is temporal validation.",
    }.get(row.design)


def describe_window(data: IcuData) -> str:
    hours = data.get_table(_WINDOW)["input_hours"].dropna()
    if hours.empty:
        return ""
    return (
        f" A whole-stay task is predicted from the first {hours.iloc[0]:.0f} hours, among the stays that last that "
        "long, so that no model sees the hours before a later death or discharge."
    )


def build_event_answers(data: IcuData) -> list[Answer]:
    """A warning that names the tasks without a claim, and the settings that would give them more events."""
    tasks, shown = data.get_table(common.TASKS), set(data.get_table(common.SHOWN_TASKS)["task"])
    names = [row.task for row in iter_rows(tasks) if not row.has_enough_events or row.task not in shown]
    if not names:
        return []
    remedies = ["add stays, from a longer period or more units", "study a more common outcome"]
    if not has_folds(data):
        remedies.insert(0, "set “split: {design: cross_validation}”, which tests on every stay")
    if describe_window(data):
        remedies.append("shorten “window_hours” if many stays end within it")
    text = (
        f"Nothing can be concluded for {join_words((common.format_task(name).lower() for name in names), 20)}: there "
        f"are too few events. A result needs at least {max(MIN_EVENT_COUNT, data.limit + 1)} test patients with the "
        f"outcome and as many without, and is precise from about 100. To get there, {'; or '.join(remedies)}."
    )
    return [Answer("Too few events", text, "warning")]
