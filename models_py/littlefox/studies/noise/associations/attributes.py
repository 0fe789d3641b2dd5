"""Columns of people as terms of a model."""

from itertools import pairwise

import numpy as np
import pandas as pd

from littlefox.core.errors import InputError
from littlefox.studies.noise.thresholds import COUNT_THRESHOLD

MISSING_LEVEL, POOLED_LEVEL = "(missing)", "(other)"

_MAX_NUMERIC_LEVELS = 20
_MAX_POOLED_SHARE = 0.25
_MAX_LEVELS = 300


def encode_attribute(values: pd.Series, is_categorical: bool) -> pd.Series:
    """One column's text, with a row per person, as floats or as a categorical.

    Numbers with few distinct values are categorical, because they may be codes and a term per level fits any trend.
    Rare levels are pooled, so that no level's name describes a few people.
    """
    name, numbers = str(values.name), pd.to_numeric(values, errors="coerce").astype(float)
    text_count = (values.notna() & ~np.isfinite(numbers)).sum()
    if not (is_categorical or text_count or name.endswith("_id")) and numbers.nunique() > _MAX_NUMERIC_LEVELS:
        return numbers
    # Spellings that differ only in case, and numbers such as 1 and 1.0, are one level under the commonest spelling.
    keys = values.str.casefold() if text_count or name.endswith("_id") else numbers
    spellings = pd.DataFrame({"key": keys, "spelling": values}).value_counts().reset_index()
    spellings = spellings.sort_values(["count", "spelling"], ascending=[False, True]).drop_duplicates("key")
    is_rare = keys.notna() & (keys.map(keys.value_counts()) <= COUNT_THRESHOLD)
    if is_rare.sum() > _MAX_POOLED_SHARE * values.count() or keys[~is_rare].nunique() > _MAX_LEVELS:
        cause = f"If it is numeric, correct its values that are not numbers: it has {text_count}"
        raise InputError(
            f"the column `{name}` of people cannot be a categorical covariate or subgroup: it has over {_MAX_LEVELS} "
            f"levels, or over {_MAX_POOLED_SHARE:.0%} of its values are in levels of up to {COUNT_THRESHOLD} people. "
            + (cause if 0 < text_count < values.count() else "Group its levels in the source")
        )
    levels = keys.map(spellings.set_index("key")["spelling"]).astype("string")
    return levels.mask(is_rare, POOLED_LEVEL).fillna(MISSING_LEVEL).astype("category")


def split_subgroups(values: pd.Series) -> pd.Series:
    """A categorical column unchanged, or a numeric one cut at its quartiles."""
    if not pd.api.types.is_numeric_dtype(values):
        return values.astype("category")
    cuts = np.unique([float(f"{cut:.4g}") for cut in values.quantile([0.25, 0.5, 0.75])])
    labels = [
        f"up to {cuts[0]:g}",
        *(f"over {low:g}, up to {high:g}" for low, high in pairwise(cuts)),
        f"over {cuts[-1]:g}",
    ]
    return (
        pd.cut(values, [-np.inf, *cuts, np.inf], labels=labels).cat.add_categories(MISSING_LEVEL).fillna(MISSING_LEVEL)
    )
