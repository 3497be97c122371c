"""Early stopping of a linear model on a validation set (§2.5.3)."""

import numpy as np

from augerr._arrays import Array, dot, matvec, pick
from augerr._descent import Descent
from augerr._observers import Least

_PASSES_PER_LOOK = 16


def early_stopping(
    features: Array, targets: Array, n_validation: int, start: Array, descent: Descent
) -> Array:
    """The weights (..., p) with the least error on the last `n_validation` rows."""
    n_train = features.shape[-2] - n_validation
    if n_validation < 1 or n_train < 1:
        raise ValueError("Early stopping needs at least one training and one validation row.")
    train, validation = features[..., :n_train, :], features[..., n_train:, :]
    curvature, axes = np.linalg.eigh(train.mT @ train / n_train)
    sloped = curvature > 1e-13 * curvature[..., -1:]
    pull = matvec((train @ axes).mT, targets[..., :n_train]) / n_train
    minimum = sloped * pull / np.where(sloped, curvature, 1)
    # Descent takes the same path in rotated and shifted coordinates. Measured from the minimum
    # along Sx's axes, a pass costs O(p), and rounding cannot steer the rate.
    hessian = 2 * curvature * sloped
    validation = validation @ axes
    miss_at_minimum = matvec(validation, minimum) - targets[..., n_train:]

    def excess_error(offset: Array) -> tuple[Array, Array]:
        gradient = hessian * offset
        return dot(gradient, offset) / 2, gradient

    stop = Least()
    recent: list[Array] = []

    def watch(index: int, offset: Array, value: Array) -> None:
        # Scoring many passes in one matrix product halves the time of the whole descent.
        recent.append(offset)
        if index % _PASSES_PER_LOOK == 0 or index == descent.passes:
            path = np.moveaxis(np.stack(recent), 0, -2)
            miss = path @ validation.mT
            miss += miss_at_minimum[..., None, :]
            errors = dot(miss, miss)
            best = errors.argmin(axis=-1)
            stop(index, pick(path.mT, best[..., None]), pick(errors, best))
            recent.clear()

    descent.run(excess_error, matvec(axes.mT, start) - minimum, [watch])
    return matvec(axes, stop.weights + minimum)


def early_stopping_splits(
    features: Array,
    targets: Array,
    n_validation: int,
    orders: Array,
    starts: Array,
    descent: Descent,
) -> Array:
    """One solution (..., S, p) for each row order (..., S, N); their mean is the averaged one."""
    rows = np.take_along_axis(features[..., None, :, :], orders[..., None], axis=-2)
    orders = orders.reshape((1,) * (targets.ndim + 1 - orders.ndim) + orders.shape)
    shuffled = np.take_along_axis(targets[..., None, :], orders, axis=-1)
    return early_stopping(rows, shuffled, n_validation, starts, descent)
