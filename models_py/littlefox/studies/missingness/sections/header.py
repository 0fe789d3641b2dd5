"""The report's question and byline."""

from littlefox.reporting.content import Header
from littlefox.reporting.formatting import join_words
from littlefox.studies.missingness.sections import common, counts, design


def build_header(data: common.IcuData) -> Header:
    tasks = data.get_table(common.TASKS)
    names = [common.format_task(task).lower() for task in (data.study.tasks if tasks.empty else tasks["task"])]
    train, test = counts.get_split_sizes(data).values()
    sizes = f"{train} ICU stays" if design.has_folds(data) else f"{train} training and {test} test ICU stays"
    outcomes = [f"Outcome{'s' * (len(names) > 1)}: {join_words(names)}"] if names else []
    return Header("What does a model learn from which tests were ordered?", [*outcomes, sizes])
