"""Scores for choosing among linear models, from the lecture. The least score wins.

Each takes features (..., N, p) and targets (..., N). Too large a model scores infinity.
"""

import numpy as np

from augerr._arrays import Array, matvec, mean_square
from augerr._linear.augmented import augmented_error
from augerr._linear.cross_validation import leave_one_out_error
from augerr._linear.evidence import log_evidence, penalty_grid
from augerr._linear.expected_error import BiasVariance
from augerr._linear.information import sample_root
from augerr._linear.spectrum import least_squares, whiten
from augerr._linear.weight_decay import decay_spectrum, decayed_weights


def penalised_fit(features: Array, targets: Array, penalty: Array | float) -> Array:
    """The minimum of the lecture's (8). It sums the errors, so its λ is N times that of (2.20)."""
    return decayed_weights(decay_spectrum(features).fit(targets), penalty / features.shape[-2])


def bias_variance(predictions: Array, truth: Array) -> BiasVariance:
    """The lecture's (23) and (24), for the predictions (..., L, n) of L data sets."""
    average = predictions.mean(axis=-2)
    spread = mean_square(predictions - average[..., None, :]).mean(axis=-1)
    return BiasVariance(mean_square(average - truth), spread)


def _split_error(features: Array, targets: Array, held_out: Array) -> Array:
    kept = np.setdiff1d(np.arange(features.shape[-2]), held_out)
    weights = least_squares(features[..., kept, :], targets[..., kept])
    error = mean_square(matvec(features[..., held_out, :], weights) - targets[..., held_out])
    return np.where(kept.size >= features.shape[-1], error, np.inf)


def hold_out(features: Array, targets: Array, share: float = 1 / 3) -> Array:
    """The error on the last rows, of a fit to the others. Shuffle sorted rows first."""
    n_rows = features.shape[-2]
    return _split_error(features, targets, np.arange(n_rows - max(1, int(share * n_rows)), n_rows))


def k_fold(features: Array, targets: Array, n_folds: int = 5) -> Array:
    """The mean error over consecutive folds, which are those of scikit-learn's `KFold`."""
    folds = np.array_split(np.arange(features.shape[-2]), n_folds)
    return np.asarray(np.mean([_split_error(features, targets, fold) for fold in folds], axis=0))


def leave_one_out(features: Array, targets: Array) -> Array:
    fit = whiten(features).fit(targets)
    return leave_one_out_error(fit)(np.ones_like(fit.coordinates)[..., None, :])[..., 0]


def _information_criterion(features: Array, targets: Array, cost: float) -> Array:
    n_rows, n_weights = features.shape[-2:]
    with np.errstate(divide="ignore"):
        misfit = n_rows * np.log(whiten(features).fit(targets).training_error)
    return np.where(n_rows > n_weights, misfit + cost * (n_weights + 1), np.inf)


def aic(features: Array, targets: Array) -> Array:
    """Akaike's criterion for Gaussian noise, whose variance counts as a parameter."""
    return _information_criterion(features, targets, 2)


def bic(features: Array, targets: Array) -> Array:
    return _information_criterion(features, targets, np.log(features.shape[-2]))


def evidence(features: Array, targets: Array) -> Array:
    """Minus the log evidence under the prior (7), at the penalty where the evidence is greatest."""
    fit = decay_spectrum(features).fit(targets)
    return np.asarray(-log_evidence(fit, penalty_grid(fit.spectrum)).max(axis=-1))


def augmented_estimate(features: Array, targets: Array, test_features: Array) -> Array:
    """The thesis's estimate (2.3) of the test error, at the least squares solution."""
    weights = least_squares(features, targets)
    return augmented_error(weights, features, targets, sample_root(test_features), 1, 1)
