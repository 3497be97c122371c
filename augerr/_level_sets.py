"""Models that share a training error, and their mean error under a rule of selection (chapter 5).

`excess` (..., L) lists the levels δ above the least training error.
"""

import numpy as np

from augerr._arrays import Array, dot, matvec, softmax
from augerr._linear.spectrum import Fit, Spectrum
from augerr._network.newton import hessian
from augerr._network.objective import WeightedSum


def linear_level_set(fit: Fit, excess: Array, normals: Array) -> Array:
    """Models (..., L, 2K, p) from standard normal draws (..., K, r), in ± pairs.

    They are uniform in the thin shell of training errors at the level, which is the measure of
    theorem 5.1.1's proof. Pairs cancel the linear term of (5.1), which would hide a small rise.
    """
    normals = normals * fit.spectrum.kept[..., None, :]
    unit = normals / np.sqrt(dot(normals, normals))[..., None] @ fit.spectrum.directions.mT
    steps = np.sqrt(excess)[..., None, None] * np.concatenate([unit, -unit], -2)[..., None, :, :]
    return np.asarray(fit.weights()[..., None, None, :] + steps)


def linear_mean_rise(spectrum: Spectrum, excess: Array, root: Array) -> Array:
    """β(δ) of lemma 5.1.1 for that distribution: δ tr(Σ Sx⁻¹) / rank, with Σ = rootᵀ root."""
    trace = ((root @ spectrum.directions) ** 2).sum(axis=(-2, -1))
    return np.asarray(excess * (trace / spectrum.kept.sum(axis=-1))[..., None])


def decay_level_set(fit: Fit, excess: Array) -> Array:
    """The weight decay solution (..., L, p) at each level, for a fit in a `decay_spectrum`.

    It is NaN where even zero weights have a smaller training error.
    """
    eigenvalues, signal = fit.spectrum.eigenvalues[..., None, :], fit.coordinates**2
    low, high = np.full(excess.shape, -80.0), np.full(excess.shape, 80.0)
    for _ in range(60):
        middle = (low + high) / 2
        factors = 1 / (1 + np.exp(middle)[..., None] * eigenvalues)
        too_far = matvec((1 - factors) ** 2, signal) > excess
        low, high = np.where(too_far, low, middle), np.where(too_far, middle, high)
    weights = (factors * fit.coordinates[..., None, :]) @ fit.spectrum.directions.mT
    return np.where((excess < signal.sum(axis=-1, keepdims=True))[..., None], weights, np.nan)


def network_level_steps(
    training: WeightedSum, weights: Array, excess: Array, directions: Array
) -> Array:
    """k (..., L, K) such that weights + k × direction has the level's error to second order.

    This is the "+" root of §5.4.2's footnote 6, for directions (..., K, P). A trained network is
    no true minimum, so k is NaN along a direction without positive curvature.
    """
    curvature = dot(directions @ hessian(training, weights), directions)[..., None, :] / 2
    curvature = np.where(curvature > 0, curvature, np.nan)
    slope = matvec(directions, training(weights)[1])[..., None, :]
    root = np.sqrt(slope**2 + 4 * curvature * excess[..., None])
    return np.asarray((root - slope) / (2 * curvature))


def mean_error(errors: Array, hint_errors: Array | float = 0.0) -> Array:
    """The mean of errors (..., K) with weights exp(−E1): uniform by default. NaN is left out."""
    usable = np.isfinite(errors)
    with np.errstate(invalid="ignore"):
        weights = softmax(np.where(usable, -np.asarray(hint_errors), -np.inf))
    return dot(weights, np.where(usable, errors, 0))


def bin_model_error(bins: Array, n_train: int, training_error: Array, prior: Array) -> Array:
    """(5.3): the mean of the bins' errors π (..., M), given each training error ν (..., L).

    It works in logarithms, because π^(Nν) underflows from a few hundred examples on.
    """
    from scipy.special import xlog1py, xlogy

    if np.any((bins < 0) | (bins > 1)) or np.any((training_error < 0) | (training_error > 1)):
        raise ValueError("The bin model's errors are probabilities: keep them between 0 and 1.")
    wrong, each = n_train * training_error[..., None], bins[..., None, :]
    log_likelihood = xlogy(wrong, each) + xlog1py(n_train - wrong, -each)
    return matvec(softmax(log_likelihood + xlogy(1, prior)[..., None, :]), bins)
