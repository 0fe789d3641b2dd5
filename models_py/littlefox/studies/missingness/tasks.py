"""The prediction tasks: their stays, prediction times and labels."""

from dataclasses import dataclass, replace
from functools import cache, cached_property, partial

import numpy as np
import pandas as pd

from littlefox.core.errors import InputError
from littlefox.storage.engine import Engine
from littlefox.studies.missingness.thresholds import MIN_EVENT_COUNT

FOLD_COUNT = 5
"""The folds of the training stays, for early stopping, tuning and thresholds."""

_INDEXED_STAYS = """
    select
        stays.stay_id, stays.first_hour, stays.hours, stays.site, stays.age_group, stays.icu_type, stays.draw,
        splits.fold, row_number() over (order by stays.stay_id) - 1 as stay_index
    from marts.icu_stays as stays inner join marts.icu_splits as splits on stays.stay_id = splits.stay_id
    where splits.split = ?
"""


@dataclass(frozen=True, eq=False)
class Targets:
    """The labelled examples of one task in one split, ordered by stay and hour."""

    split: str
    kind: str
    """`stay`, `hourly` or `landmark`."""
    stays: pd.DataFrame
    """Every stay of the split, ordered by stay_id, including those without a label for this task."""
    stay_index: np.ndarray
    """Each example's row in `stays`."""
    step: np.ndarray
    """The last hour that each example may use, as an offset from its stay's first hour."""
    label: np.ndarray

    @property
    def is_hourly(self) -> bool:
        return self.kind == "hourly"

    @cached_property
    def hour(self) -> np.ndarray:
        return self.stays["first_hour"].to_numpy()[self.stay_index] + self.step

    @cached_property
    def stay_id(self) -> pd.Index:
        return pd.Index(self.stays["stay_id"]).take(self.stay_index)

    @cached_property
    def person_index(self) -> np.ndarray:
        """Each example's person, numbered from 0. A person's stays share `draw`."""
        return pd.factorize(self.stays["draw"].to_numpy()[self.stay_index])[0]

    @cached_property
    def person_count(self) -> int:
        return int(self.person_index.max(initial=-1)) + 1

    @cached_property
    def has_enough_events(self) -> bool:
        """Whether intervals, and so claims, are valid."""
        counts = (len(np.unique(self.person_index[mask])) for mask in (self.label, ~self.label))
        return min(counts) >= MIN_EVENT_COUNT

    @cached_property
    def is_ever_positive(self) -> np.ndarray:
        return np.isin(self.stay_index, self.stay_index[self.label])

    @cached_property
    def fold(self) -> np.ndarray:
        """Each example's fold. People are assigned round-robin in the order of `draw`, positives first."""
        draws, person_index = np.unique(self.stays["draw"].to_numpy()[self.stay_index], return_inverse=True)
        order = np.argsort(np.bincount(person_index, self.label, len(draws)) == 0, kind="stable")
        return (np.argsort(order) % FOLD_COUNT)[person_index]

    def select_rows(self, mask: np.ndarray) -> Targets:
        return replace(self, stay_index=self.stay_index[mask], step=self.step[mask], label=self.label[mask])

    def count_stays(self) -> dict[str, int]:
        return {"n": len(np.unique(self.stay_index)), "positives": len(np.unique(self.stay_index[self.label]))}


@dataclass(frozen=True, eq=False)
class Task:
    name: str
    train: Targets
    test: Targets
    """In a design with folds, the test examples of every fold in turn."""
    folds: tuple[Task, ...] = ()
    fold: int | None = None

    @property
    def tested_parts(self) -> tuple[Task, ...]:
        """The tasks whose models are scored. With folds, the model of `train` is only saved."""
        return self.folds or (self,)


def read_tasks(engine: Engine, names: list[str]) -> list[Task]:
    """The tasks in `names`, or the default tasks if it is empty."""
    available = engine.query_frame("select task, kind, by_default from marts.icu_tasks order by task").set_index("task")
    if unknown := [name for name in names if name not in available.index]:
        raise InputError(f"`tasks`: the data has no labels for {unknown[0]}; it has {', '.join(available.index)}")
    folds = engine.query_frame("select distinct fold from marts.icu_splits where fold > 0 order by fold")["fold"]
    get_stays = cache(partial(read_stays, engine))

    def read_task(name: str, fold: int | None) -> Task:
        splits, kind = [f"{role}_{fold}" if fold else role for role in ("train", "test")], available["kind"][name]
        train, test = (_read_targets(engine, name, kind, split, get_stays(split)) for split in splits)
        return Task(name, train, test, fold=fold)

    tasks = []
    for name in dict.fromkeys(names or available.index[available["by_default"]]):
        task = read_task(name, None)
        if parts := tuple(part for fold in folds if len((part := read_task(name, fold)).test.label)):
            task = replace(task, test=_concatenate_targets([part.test for part in parts]), folds=parts)
        for part in (task, *parts):
            _check_size(part)
        tasks.append(task)
    if not tasks:
        raise InputError("the data has no labels, so there is nothing to predict")
    return tasks


def read_stays(engine: Engine, split: str) -> pd.DataFrame:
    return engine.query_frame(f"{_INDEXED_STAYS} order by stay_index", [split])


def _read_targets(engine: Engine, task: str, kind: str, split: str, stays: pd.DataFrame) -> Targets:
    sql = f"""
        select
            cast(stay_index as int) as stay_index, cast(examples.hour - stays.first_hour as int) as step,
            cast(examples.label as int) as label
        from marts.icu_examples as examples
        inner join ({_INDEXED_STAYS}) as stays on examples.stay_id = stays.stay_id
        where examples.task = ? order by stay_index, step
    """
    stay_index, steps, label = (column.to_numpy() for column in engine.query_arrow(sql, [split, task]).columns)
    return Targets(split, kind, stays, stay_index, steps, label == 1)


def _concatenate_targets(parts: list[Targets]) -> Targets:
    offsets = np.cumsum([0, *(len(part.stays) for part in parts[:-1])])
    return Targets(
        "test",
        parts[0].kind,
        pd.concat([part.stays for part in parts], ignore_index=True),
        np.concatenate([part.stay_index + offset for part, offset in zip(parts, offsets, strict=True)]),
        np.concatenate([part.step for part in parts]),
        np.concatenate([part.label for part in parts]),
    )


def _check_size(task: Task) -> None:
    advice = "add data, shorten `window_hours` if many stays end within it, or leave the task out of `tasks`"
    stays = "the training site has" if task.fold is None else f"the training stays of fold {task.fold} include"
    for class_name, mask in (("positive", task.train.label), ("negative", ~task.train.label)):
        if len(np.unique(task.train.fold[mask])) < FOLD_COUNT:
            raise InputError(f"task {task.name}: {stays} too few {class_name} stays for {FOLD_COUNT} folds; {advice}")
    if not len(task.test.label):
        raise InputError(f"task {task.name}: the test site has no labels for it; {advice}")
