import numpy as np
import pytest
import statsmodels.api as sm
from scipy.sparse import csr_array

from benchmarks.synthetic_blocks import simulate_cohort
from littlefox.stats import design_matrix
from littlefox.stats.firth import fit_effects
from littlefox.stats.scan import compute_crude_effects, scan_blocks


@pytest.fixture(scope="module")
def cohort():
    return simulate_cohort(seed=1, person_count=3000, block_count=12, effect_sd=1)


@pytest.fixture(scope="module")
def repeated_rows(cohort):
    """Indexes of the cohort in which each control appears one to four times."""
    return np.repeat(np.arange(3000), np.where(cohort.is_case, 1, np.arange(3000) % 4 + 1))


def fit_clustered_reference(design, is_case, clusters):
    options = {"groups": clusters, "use_correction": False}
    return sm.Logit(is_case, design.astype(float)).fit(disp=False, cov_type="cluster", cov_kwds=options)


def test_a_scan_equals_one_firth_fit_per_block_even_with_separation(cohort):
    separating = [cohort.is_case & (np.arange(3000) % 50 == 0), cohort.is_case]
    blocks = csr_array(np.column_stack([cohort.blocks, *separating]), dtype=float)
    estimates, errors = scan_blocks(blocks, cohort.is_case, cohort.covariates)
    for index in range(blocks.shape[1]):
        expected = fit_effects(blocks[:, [index]], cohort.is_case, cohort.covariates)
        expected_error = expected.covariance[0, 0] ** 0.5
        # Under complete separation the estimate rests on the leverages alone, which lag one expansion behind.
        tolerance = 0.1 if index == blocks.shape[1] - 1 else 0.01
        assert estimates[index] == pytest.approx(expected.coefficients[0], abs=tolerance * expected_error)
        assert errors[index] == pytest.approx(expected_error, rel=tolerance)


def test_a_block_that_the_covariates_determine_has_no_estimate(cohort):
    blocks = csr_array(np.column_stack([np.ones(3000), np.zeros(3000), cohort.blocks[:, 0]]))
    estimates, _ = scan_blocks(blocks, cohort.is_case, cohort.covariates)
    assert np.isnan(estimates).tolist() == [True, True, False]


@pytest.mark.parametrize("is_sparse", [False, True])
def test_clustered_errors_match_statsmodels(cohort, repeated_rows, is_sparse, monkeypatch):
    monkeypatch.setattr(design_matrix, "is_sparse", lambda _: is_sparse)
    blocks, is_case = cohort.blocks[repeated_rows][:, ::5], cohort.is_case[repeated_rows]
    covariates = np.linalg.qr(cohort.covariates[repeated_rows])[0] * len(repeated_rows) ** 0.5
    arguments = csr_array(blocks, dtype=float), is_case, covariates

    expected = fit_clustered_reference(np.column_stack([blocks, covariates]), is_case, repeated_rows).bse[:3]
    assert fit_effects(*arguments, repeated_rows).covariance.diagonal() ** 0.5 == pytest.approx(expected, rel=0.03)
    assert (fit_effects(*arguments).covariance.diagonal() ** 0.5 < 0.9 * expected).all()

    expected = fit_clustered_reference(np.column_stack([blocks[:, 0], covariates]), is_case, repeated_rows).bse[0]
    assert scan_blocks(*arguments, repeated_rows)[1][0] == pytest.approx(expected, rel=0.03)

    expected = fit_clustered_reference(sm.add_constant(blocks[:, 0] * 1.0), is_case, repeated_rows)
    estimates, errors = compute_crude_effects(*arguments[:2], repeated_rows)
    assert (estimates[0], errors[0]) == pytest.approx((expected.params[1], expected.bse[1]), rel=1e-5)


def test_the_crude_effect_is_that_of_the_two_by_two_table():
    table = [30, 10, 70, 90]
    block, is_case = np.repeat([1.0, 1, 0, 0], table), np.repeat([True, False, True, False], table)
    estimates, errors = compute_crude_effects(csr_array(np.column_stack([block, is_case])), is_case)
    assert np.exp(estimates) == pytest.approx([30 * 90 / (10 * 70), np.nan], nan_ok=True)
    assert errors[0] ** 2 == pytest.approx(1 / 30 + 1 / 10 + 1 / 70 + 1 / 90)
