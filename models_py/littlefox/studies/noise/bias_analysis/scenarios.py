"""The findings corrected at fixed error rates, with sampling error only: one scenario for each set of rates."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd

from littlefox.config.noise_analysis import Correction
from littlefox.core.rate_distribution import RateDistribution
from littlefox.stats.regression_calibration import calibrate_effects, summarize_records
from littlefox.studies.noise.bias_analysis.block_errors import draw_block_rates
from littlefox.studies.noise.bias_analysis.inputs import OUTCOME, AnalysisData, ErrorRates, Evidence


def correct_scenarios(
    settings: Correction, evidence: Evidence, data: AnalysisData, blocks: pd.DataFrame
) -> Iterator[pd.DataFrame]:
    scenarios = {}
    for name, label in (("specificity", "specificity"), ("ppv", "PPV")):
        for sensitivity, value in product(settings.sensitivity, getattr(settings, name)):
            points = {"sensitivity": sensitivity, name: value}
            rates = {key: RateDistribution.from_range(point, point) for key, point in points.items()}
            scenarios[f"sensitivity {sensitivity:g}, {label} {value:g}"] = Evidence(
                other_rates=ErrorRates(**rates, is_pooled=True)
            )
    listed = list(scenarios)
    if any(block_id != OUTCOME for block_id, _ in evidence.rates):
        scenarios["error_rates"] = replace(evidence, other_rates=None)

    block_ids, is_ranked = blocks["block_id"].to_numpy(), blocks["is_ranked"].to_numpy()
    for model in data.models if scenarios else []:
        summary = summarize_records(data.blocks_by_column[:, model.columns].tocsr(), data.is_case, data.covariates)
        tables = {}
        for name, scenario in scenarios.items():
            sensitivities, specificities = draw_block_rates(scenario, data, model.columns, block_ids)
            tables[name] = calibrate_effects(summary, sensitivities[0], specificities[0])
        if len(listed) > 1:
            tables["range"] = _combine_scenarios([tables[name] for name in listed])
        is_reported = np.isin(model.columns, model.exposures) & is_ranked[model.columns]
        for name, table in tables.items():
            yield table.assign(scenario=name, block_id=block_ids[model.columns])[is_reported]


def _combine_scenarios(scenarios: list[pd.DataFrame]) -> pd.DataFrame:
    """The median estimate, and an interval over every scenario that the block's prevalence allows."""
    aggregations = {"naive": "first", "corrected": "median", "ci_low": "min", "ci_high": "max", "reason": "first"}
    span = pd.concat(scenarios).groupby(level=0).agg(aggregations)
    return span.assign(reason=span["reason"].where(span["corrected"].isna()))
