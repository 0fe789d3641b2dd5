"""Taking errors in the outcome out of the findings. They are assumed not to depend on the blocks."""

from dataclasses import dataclass

import numpy as np

from littlefox.core.errors import InputError
from littlefox.core.rate_distribution import NEUTRAL_PRIOR, RateDistribution
from littlefox.stats.misclassification import correct_outcome, correct_prevalence
from littlefox.stats.outcome_ppv import fit_with_ppv, standardize_share
from littlefox.stats.review_imputation import MIN_REVIEWED
from littlefox.studies.noise.bias_analysis.draws import DRAW_COUNT, Correction, Dimension, draw_rate
from littlefox.studies.noise.bias_analysis.inputs import OUTCOME, AnalysisData, ErrorRates, Evidence

_STEP = 1e-4


@dataclass(frozen=True)
class OutcomeRates:
    identifier: str
    true_shares: np.ndarray
    """Draws of the share that truly has the outcome, among controls (1 - NPV) and among cases (PPV)."""
    reviewed_rows: dict[bool, np.ndarray]
    """By is_case, the rows that a share was estimated from."""

    def standardize(self, is_case: np.ndarray, margin: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Draws of the PPV and the NPV in the whole cohort, given each row's log relative rate."""
        shares = self.true_shares.copy()
        for group, rows in self.reviewed_rows.items():
            shares[int(group)] = standardize_share(shares[int(group)], margin[rows], margin[is_case == group])
        return shares[1, :, None], 1 - shares[0, :, None]


def draw_outcome_rates(evidence: Evidence, data: AnalysisData) -> OutcomeRates | None:
    """A group with enough reviewed charts takes its share from them, and otherwise from the given rates."""
    given, reviewed_rows = evidence.rates.get((OUTCOME, True)), {}
    shares = _draw_given_shares(given or ErrorRates(), data, evidence.has_all_controls and data.is_single_visit)
    rows, is_present = evidence.match_review(data).get(OUTCOME, (np.array([], int), np.array([], bool)))
    for group, dimension in ((False, Dimension.OUTCOME_NPV), (True, Dimension.OUTCOME_PPV)):
        in_group = data.is_case[rows] == group
        if in_group.sum() >= MIN_REVIEWED:
            counts = np.bincount(is_present[in_group], minlength=2)[::-1] + NEUTRAL_PRIOR
            shares[int(group)] = draw_rate(RateDistribution("beta", tuple(counts)), dimension).clip(1e-9, 1 - 1e-9)
            reviewed_rows[group] = rows[in_group]
    if not reviewed_rows and not given:
        return None
    if not shares[1, 0] > shares[0, 0]:
        raise InputError(
            "the evidence about the outcome says that cases have it no more often than controls do; check "
            "correction.outcome_ppv, correction.outcome_npv, and the `outcome` rows of the chart review and error rates"
        )
    return OutcomeRates("outcome_review" if reviewed_rows else "outcome_rates", shares, reviewed_rows)


def _draw_given_shares(rates: ErrorRates, data: AnalysisData, is_population: bool) -> np.ndarray:
    """Sensitivity and specificity give predictive values only where the cohort's share of cases is the population's."""
    shares = np.repeat([[0.0], [1.0]], DRAW_COUNT + 1, axis=1)
    recorded = np.asarray(data.is_case.mean())
    sensitivity = draw_rate(rates.sensitivity, Dimension.OUTCOME_NPV) if rates.sensitivity else np.ones(1)
    if rates.ppv:
        shares[1] = draw_rate(rates.ppv, Dimension.OUTCOME_PPV)
    elif rates.specificity and is_population:
        specificity = draw_rate(rates.specificity, Dimension.OUTCOME_PPV)
        shares[1] = sensitivity * correct_prevalence(recorded, sensitivity, specificity) / recorded
    elif rates.specificity:
        raise InputError(
            "noise.error_rates: the cohort samples its controls, so the outcome's `specificity` does not give its "
            "positive predictive value; give `ppv` in the `outcome` row"
        )
    if rates.npv:
        shares[0] = 1 - draw_rate(rates.npv, Dimension.OUTCOME_NPV)
    elif is_population:
        shares[0] = shares[1] * (1 / sensitivity - 1) * recorded / (1 - recorded)
    return shares


def correct_for_outcome(correction: Correction, rates: OutcomeRates, data: AnalysisData, recorded: np.ndarray) -> None:
    """Refit each model at the median PPV, and vary each block around that by its own table.

    `recorded` holds the uncorrected log odds ratios. The draws may already be corrected for errors in the blocks.
    """
    first = data.covariates.shape[1]
    for model in data.models:
        design, naive = data.fit_model(model)
        fit = naive
        # A reviewed share is standardized by the corrected coefficients, which depend on it.
        for _ in range(3 if rates.reviewed_rows else 1):
            ppv, npv = rates.standardize(data.is_case, design[:, first:] @ fit.coefficients[first:])
            fit = fit_with_ppv(design, first, data.is_case, ppv[0, 0], naive)
        positions, columns = model.exposures, first + np.searchsorted(model.columns, model.exposures)
        before, prevalence = recorded[positions], correction.control_prevalence[positions]
        centre, moved = (
            correct_outcome(before + step, data.prevalence[0, positions], ppv[0], 1) for step in (0, _STEP)
        )
        # The scale that gives the table's correction the standard error of the refitted model.
        scale = np.sqrt(fit.covariance.diagonal() / naive.covariance.diagonal())[columns] * _STEP / (moved - centre)
        by_table = correct_outcome(correction.draws[:, positions], prevalence, ppv, npv)
        refitted = before + (fit.coefficients - naive.coefficients)[columns]
        correction.draws[:, positions] = refitted + scale * (by_table - centre)
        correction.add_evidence(positions, rates.identifier)
        correction.refuse_impossible(positions, "unstable: false cases alone account for the cases who have the block")
