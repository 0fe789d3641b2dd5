"""The distribution of systematic error, estimated from negative controls, whose true log odds ratio is 0.

Each control's estimate is normal around its own systematic error, and those errors are normal with unknown mean and
standard deviation. Both unknowns are integrated out, so that two or three controls give a wide distribution.
"""

import numpy as np
from scipy.special import ndtri, softmax

_MEAN_PRIOR_SD = 0.5
_LOG_SD_PRIOR_SD = 0.7
_GRID = np.linspace(-5, 5, 401)


def draw_systematic_error(
    estimates: np.ndarray, standard_errors: np.ndarray, prior_sd: float, sd_quantiles: np.ndarray, quantiles: np.ndarray
) -> np.ndarray:
    """Posterior predictive draws of another block's systematic error, one for each pair of quantiles.

    `prior_sd` is the prior median of the errors' standard deviation.
    """
    sd = prior_sd * np.exp(_LOG_SD_PRIOR_SD * _GRID)
    precision = 1 / (sd[:, None] ** 2 + standard_errors**2)
    mean_variance = 1 / (precision.sum(axis=1) + _MEAN_PRIOR_SD**-2)
    mean = mean_variance * (precision @ estimates)
    log_determinant = np.log(precision).sum(axis=1) + np.log(mean_variance)
    log_posterior = (log_determinant - precision @ estimates**2 + mean**2 / mean_variance - _GRID**2) / 2
    index = np.searchsorted(softmax(log_posterior).cumsum(), sd_quantiles).clip(max=len(sd) - 1)
    return mean[index] + np.sqrt(mean_variance[index] + sd[index] ** 2) * ndtri(quantiles)
