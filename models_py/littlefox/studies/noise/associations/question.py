"""A study's `exposures`, `covariates` and `subgroups`, resolved against its blocks and the columns of people."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from difflib import get_close_matches

import numpy as np
import pandas as pd

from littlefox.config import NoiseStudy
from littlefox.config.noise import MEMBER_COLUMNS
from littlefox.core.errors import InputError
from littlefox.core.names import normalize_name
from littlefox.storage.engine import Engine
from littlefox.studies.noise.associations.attributes import encode_attribute, split_subgroups
from littlefox.studies.noise.dataset import Cohort, select_model_blocks


@dataclass(frozen=True)
class Model:
    """Block positions. Every regression has the `joint` blocks, and each `separate` block is added to them alone."""

    joint: np.ndarray
    separate: np.ndarray


@dataclass(frozen=True)
class Question:
    is_exposure: np.ndarray
    """By block position: whether the block is reported, and is in the family of tests."""
    has_named_exposures: bool
    negative_controls: np.ndarray
    """The positions of blocks that bias analysis needs estimates of."""
    covariate_blocks: np.ndarray | None
    """Positions. None stands for every other block."""
    attributes: pd.DataFrame
    """The covariates that are columns of people, indexed by person_id. Each is numeric or categorical."""
    subgroups: pd.DataFrame
    """Categorical columns, with one row per member of the findings' cohort."""

    def specify_model(self, counts: pd.DataFrame) -> Model:
        if self.covariate_blocks is None:
            return Model(select_model_blocks(counts), np.array([], int))
        estimated = np.union1d(np.flatnonzero(self.is_exposure), self.negative_controls)
        ranked = estimated[counts["is_ranked"].to_numpy()[estimated]]
        return Model(self.covariate_blocks, np.setdiff1d(ranked, self.covariate_blocks))


def resolve_question(study: NoiseStudy, engine: Engine, cohort: Cohort) -> Question:
    block_ids, person_ids = pd.Index(cohort.blocks["block_id"]), cohort.members["person_id"]
    values = engine.query_frame("select person_id, attribute, value from marts.member_attributes")
    columns = values.pivot(index="person_id", columns="attribute", values="value").reindex(person_ids.unique())
    column_names = [*columns, *MEMBER_COLUMNS]

    covariate_ids = [name for name in study.covariates or [] if normalize_name(name) not in column_names]
    for name in block_ids.intersection(study.covariates or []).difference(covariate_ids):
        raise InputError(f"covariates: `{name}` is both a block id and a column of people; rename one of them")
    _check_names("exposures", study.exposures, block_ids, "a block id")
    _check_names("findings.negative_controls", study.findings.negative_controls, block_ids, "a block id")
    _check_names("covariates", covariate_ids, [*block_ids, *column_names], f"a block id or {_describe_column(study)}")
    _check_names("subgroups", list(map(normalize_name, study.subgroups)), column_names, _describe_column(study))

    categorical = set(map(normalize_name, study.findings.categorical))
    _check_names(
        "findings.categorical", sorted(categorical), column_names, "a column among `covariates` or `subgroups`"
    )
    encoded = pd.DataFrame(index=columns.index)
    for name in columns.columns.intersection(study.list_person_attributes()):
        encoded[name] = encode_attribute(columns[name], name in categorical)
    by_member = encoded.loc[person_ids].reset_index(drop=True).join(cohort.members[list(MEMBER_COLUMNS)])
    return Question(
        is_exposure=block_ids.isin(study.exposures or block_ids),
        has_named_exposures=bool(study.exposures),
        negative_controls=np.flatnonzero(block_ids.isin(study.findings.negative_controls)),
        covariate_blocks=None if study.covariates is None else np.flatnonzero(block_ids.isin(covariate_ids)),
        attributes=encoded.filter(list(dict.fromkeys(map(normalize_name, study.covariates or [])))),
        subgroups=pd.DataFrame(
            {name: split_subgroups(by_member[name]) for name in map(normalize_name, study.subgroups)}
        ),
    )


def _describe_column(study: NoiseStudy) -> str:
    advice = " that the var littlefox_person_attributes lists" if study.is_host_built else ""
    return f"a column of people{advice} with a value for any member"


def _check_names(setting: str, names: Sequence[str], known: Collection[str], expected: str) -> None:
    for name in names:
        if name not in known:
            by_spelling = {normalize_name(choice): choice for choice in known}
            nearest = get_close_matches(normalize_name(name), by_spelling, n=1)
            advice = f"did you mean `{by_spelling[nearest[0]]}`?" if nearest else "marts.code_blocks lists the blocks"
            raise InputError(f"{setting}: `{name}` is not {expected}; {advice}")
