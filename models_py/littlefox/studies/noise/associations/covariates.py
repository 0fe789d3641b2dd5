"""The covariates of the findings' model that are not blocks. Noise is never injected into them."""

import numpy as np
import pandas as pd
from scipy.interpolate import CubicSpline

from littlefox.stats.design_matrix import orthogonalize_columns

_KNOT_QUANTILES = [0.05, 0.35, 0.65, 0.95]


def build_demographics(members: pd.DataFrame) -> np.ndarray:
    return np.column_stack([_build_spline(members["age"]), pd.get_dummies(members["sex"])])


def build_covariates(
    members: pd.DataFrame, attributes: pd.DataFrame | None = None, adjust_visits: bool = False
) -> np.ndarray:
    """An orthogonal basis of an intercept, age, sex, the other matching factors, visits and `attributes`."""
    columns = [build_demographics(members)]
    if members["is_matched"].any():
        index_day = (members["index_date"] - members["index_date"].min()).dt.days
        history_days = (members["history_end"] - members["history_start"]).dt.days
        columns += [_build_spline(index_day), _build_spline(np.log1p(history_days.clip(lower=0)))]
    if adjust_visits:
        columns.append(_build_spline(np.log1p(members["visit_count"])))
    for _, values in () if attributes is None else attributes.reindex(members["person_id"]).items():
        if isinstance(values.dtype, pd.CategoricalDtype):
            columns.append(pd.get_dummies(values).to_numpy(float))
        elif values.notna().any():
            # Members without a value get an intercept of their own.
            basis = np.zeros((len(values), len(_KNOT_QUANTILES)))
            spline = _build_spline(values.dropna())
            basis[values.notna().to_numpy(), : spline.shape[1]] = spline
            columns.append(basis)
    return orthogonalize_columns(np.column_stack(columns))


def _build_spline(column: pd.Series | np.ndarray) -> np.ndarray:
    """A basis of the restricted cubic splines, which are linear beyond their outer knots. It spans the constant."""
    values = np.asarray(column, dtype=float)
    knots = np.unique(np.quantile(values, _KNOT_QUANTILES))
    if len(knots) < 2:
        return np.column_stack([np.ones_like(values), (values - knots[0]) / (np.ptp(values) or np.inf)])
    spline = CubicSpline(knots, np.eye(len(knots)), bc_type="natural")
    inside = values.clip(knots[0], knots[-1])
    return spline(inside) + spline(inside, 1) * (values - inside)[:, None]
