"""Ridge fits averaged by their marginal likelihood: what `TransductiveRidge` computes.

The model is y = b + Z w + noise, with flat priors on b and log σ, and w ~ N(0, σ² K / λ). Z holds
the columns scaled by their spread over labeled and unlabeled rows. docs/estimators.md explains it.
"""

from typing import NamedTuple

import numpy as np

from augerr._arrays import Array, dot, matvec, softmax
from augerr._linear.columns import column_moments, reciprocal
from augerr._linear.regression import Line

_NOISE_TO_SIGNAL = np.exp(np.arange(-21, 7.1, 0.5))
_DOMINANCE = np.array([10.0, 100.0])


class _Ridge(NamedTuple):
    """ZᵀZ = axes diag(power) axesᵀ, and Zᵀy = axes pull."""

    power: Array
    axes: Array
    pull: Array

    def fits(self, penalties: Array, total: Array) -> tuple[Array, Array, Array]:
        """For each penalty: the weights, log det(I + ZZᵀ/λ), and the penalised sum of squares."""
        power = self.power[..., None, :]
        coordinates = self.pull[..., None, :] / (power + penalties[..., None])
        complexity = np.log1p(power / penalties[..., None]).sum(axis=-1)
        return coordinates @ self.axes.mT, complexity, total - matvec(coordinates, self.pull)


def _axes(rows: Array) -> tuple[Array, Array]:
    """The eigenvalues and eigenvectors of rowsᵀ rows, at a cost linear in the longer side."""
    if rows.shape[-2] >= rows.shape[-1]:
        power, axes = np.linalg.eigh(rows.mT @ rows)
        return np.maximum(power, 0), axes
    _, singular, right = np.linalg.svd(rows, full_matrices=False)
    return singular**2, right.mT


def averaged_ridge(inputs: Array, targets: Array, unlabeled: Array | None = None) -> Line:
    """The posterior mean for inputs (..., N, p), targets (..., N) and unlabeled (..., M, p)."""
    mean, own_spread = column_moments(inputs)
    parts = [inputs] if unlabeled is None else [inputs, unlabeled]
    pooled = np.concatenate(parts, axis=-2, dtype=float)
    pooled_mean, spread = column_moments(pooled)
    # A column that is constant in training can teach nothing.
    gain = reciprocal(spread) * (own_spread > 0)
    live = gain[..., 0, :] > 0
    n_live = np.maximum(live.sum(axis=-1, keepdims=True), 1)
    target_mean, target_spread = (moment[..., 0] for moment in column_moments(targets[..., None]))
    scaled_targets = (targets - target_mean) * reciprocal(target_spread)
    scaled = inputs - mean
    scaled *= gain  # in place, as below: on a large table, fresh copies cost more than the algebra
    cross, total = matvec(scaled.mT, scaled_targets), np.array(float(targets.shape[-1]))
    penalties = n_live * _NOISE_TO_SIGNAL
    # The share of the variance that the inputs explain, 1 / (1 + λ/p), is uniform a priori.
    log_prior = np.log(_NOISE_TO_SIGNAL) - 2 * np.log1p(_NOISE_TO_SIGNAL)

    def log_evidence(complexity: Array, misfit: Array) -> Array:
        misfit = np.maximum(misfit, 1e-13 * total)  # below this it is rounding
        return np.asarray(-(complexity + (total - 1) * np.log(misfit)) / 2)

    # Every column alike: K = I.
    power, axes = _axes(scaled)
    alike = _Ridge(power, axes, matvec(axes.mT, cross))
    weights, complexity, misfit = alike.fits(penalties, total)

    # Correlated columns act together: K is their pooled correlation, scaled to the same signal.
    pooled -= pooled_mean
    pooled *= gain
    variances, directions = _axes(pooled)
    strength = n_live * pooled.shape[-2] / np.maximum(dot(variances, variances)[..., None], 1e-300)
    root = directions * np.sqrt(variances * strength)[..., None, :]
    power_together, axes_together = _axes(np.sqrt(power)[..., None] * (axes.mT @ root))
    axes_together = root @ axes_together
    together = _Ridge(power_together, axes_together, matvec(axes_together.mT, cross))
    weights_together, *fit_together = together.fits(penalties, total)

    # One column j dominates: K = I + (g − 1) e_j e_jᵀ, a rank-one update of the first family.
    fitted_share = power[..., None, :] / (power[..., None, :] + penalties[..., None])
    extra = (_DOMINANCE - 1)[:, None]
    inflation = 1 + extra * (fitted_share @ (axes**2).mT)[..., None, :]
    boost = extra * weights[..., None, :] / inflation
    explained = penalties[..., None, None] * weights[..., None, :] * boost
    dominant = log_evidence(
        complexity[..., None, None] + np.log(inflation), misfit[..., None, None] - explained
    )
    dominant -= np.log(n_live * _DOMINANCE.size)[..., None, None]
    dominant = np.where(live[..., None, None, :], dominant, -np.inf)

    scores = [log_evidence(complexity, misfit)[..., None], log_evidence(*fit_together)[..., None]]
    joint = np.concatenate([*scores, dominant.reshape(*misfit.shape, -1)], axis=-1)
    joint += log_prior[:, None]
    posterior = softmax(joint.reshape(*joint.shape[:-2], -1)).reshape(joint.shape)
    boosts = (posterior[..., 2:].reshape(dominant.shape) * boost).sum(axis=-2)
    boosts -= ((boosts @ axes) * fitted_share) @ axes.mT
    share_together = posterior[..., 1:2]
    share_alike = posterior.sum(axis=-1, keepdims=True) - share_together
    average = (share_alike * weights + share_together * weights_together + boosts).sum(axis=-2)
    coef = average * gain[..., 0, :] * target_spread
    return Line(coef, target_mean[..., 0] - dot(coef, mean[..., 0, :]))
