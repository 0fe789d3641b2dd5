"""Synthetic people with correlated blocks and an outcome whose true coefficients are known."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from littlefox.studies.noise.associations.covariates import build_covariates


@dataclass(frozen=True)
class Simulation:
    blocks: np.ndarray
    is_case: np.ndarray
    covariates: np.ndarray
    coefficients: np.ndarray


def simulate_cohort(seed: int, person_count: int, block_count: int, effect_sd: float = 0.4) -> Simulation:
    """One block in five is common. Blocks go together through age, use of care and three kinds of illness."""
    random = np.random.default_rng(seed)
    prevalence = np.exp(random.uniform(np.log(0.005), np.log(0.1), block_count))
    prevalence[::5] = random.uniform(0.08, 0.5, len(prevalence[::5]))
    traits = random.normal(size=(person_count, 5))
    loadings = random.normal([[0], [0.5], [0], [0], [0]], 0.3, (5, block_count))
    blocks = random.random((person_count, block_count)) < expit(logit(prevalence) + traits @ loadings)
    coefficients = random.normal(0, effect_sd, block_count)
    margin = blocks @ coefficients + traits[:, 0]
    is_case = random.random(person_count) < expit(margin - margin.mean())
    members = pd.DataFrame({"age": traits[:, 0], "sex": random.choice(["F", "M"], person_count), "is_matched": False})
    return Simulation(blocks, is_case, build_covariates(members), coefficients)


def misclassify_blocks(
    blocks: np.ndarray, sensitivity: np.ndarray | float, specificity: np.ndarray | float, seed: int
) -> np.ndarray:
    # The second word keeps these draws apart from those of simulate_cohort() with the same seed.
    return np.random.default_rng([seed, 1]).random(blocks.shape) < np.where(blocks, sensitivity, 1 - specificity)
