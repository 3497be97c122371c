"""Input information, as a root: rows B whose BᵀB is the matrix that stands where Sy does.

A root keeps the precision that forming Sy itself would square away.
"""

from collections.abc import Sequence

import numpy as np

from augerr._arrays import Array


def sample_root(features: Array) -> Array:
    """Test inputs (2.4): the root of the second moment of (..., rows, p)."""
    return features / float(np.sqrt(features.shape[-2]))


def extra_root(train_features: Array, extra_features: Array) -> Array:
    """Extra inputs (2.7): Sx + K/(K+N) (Sz − Sx) is the moment of all the rows together."""
    return sample_root(np.concatenate([train_features, extra_features], axis=-2))


def distribution_root(mean: Array, covariance: Array) -> Array:
    """A known distribution (2.6) of the features, from its mean (..., p) and covariance."""
    spread = np.sqrt(np.abs(np.diagonal(covariance, axis1=-2, axis2=-1)))
    spread = np.where(spread > 0, spread, 1.0)[..., None, :]
    correlation = covariance / spread / spread.mT
    variances, axes = np.linalg.eigh(correlation)
    if not np.allclose(correlation, correlation.mT, atol=1e-6) or variances.min() < -1e-6:
        raise ValueError("The input covariance must be symmetric and positive semi-definite.")
    root = np.sqrt(np.maximum(variances, 0))[..., None] * axes.mT * spread
    return np.concatenate([root, mean[..., None, :]], axis=-2)


def mixed_root(roots: Sequence[Array], weights: Sequence[float]) -> Array:
    """Several kinds at once (2.25), in proportion to fixed weights such as their row counts."""
    if min(weights) < 0 or sum(weights) <= 0:
        raise ValueError("The mixing weights must be non-negative, and one must be positive.")
    batch = np.broadcast_shapes(*(root.shape[:-2] for root in roots))
    parts = [
        np.broadcast_to(root * np.sqrt(weight / sum(weights)), (*batch, *root.shape[-2:]))
        for root, weight in zip(roots, weights, strict=True)
    ]
    return np.concatenate(parts, axis=-2)
