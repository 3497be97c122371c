"""Centre a user's columns, and find those that are constant."""

import numpy as np

from augerr._arrays import Array, mean_square

_ROUNDING = 1e-14


def column_moments(inputs: Array) -> tuple[Array, Array]:
    """The mean and standard deviation (..., 1, p). A spread that is only rounding counts as 0."""
    first = inputs[..., :1, :].astype(float)
    # Measured from a row of their own, equal values give exactly zero.
    centred = inputs - first
    shift = centred.mean(axis=-2, keepdims=True)
    centred -= shift
    mean, spread = first + shift, np.sqrt(mean_square(centred.mT))[..., None, :]
    return mean, np.where(spread > _ROUNDING * np.abs(mean), spread, 0)


def reciprocal(spread: Array) -> Array:
    """The multiplier that standardises a column, and turns a constant one into zeros."""
    return np.asarray(np.divide(1, spread, out=np.zeros_like(spread), where=spread > 0))
