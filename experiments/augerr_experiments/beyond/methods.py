"""The estimators and their baselines, for a batch of splits at once.

`ridge_cv` and `bayesian_ridge` are scikit-learn's `RidgeCV` and `BayesianRidge` on standardised
inputs, batched: fitting the originals one by one would take minutes. Tests hold them equal.
"""

import numpy as np

from augerr._arrays import Array, dot, matvec, mean_square
from augerr._linear.averaged_ridge import averaged_ridge
from augerr._linear.columns import column_moments, reciprocal
from augerr._linear.information import sample_root
from augerr._linear.regression import Regression
from augerr_experiments.tables import Split

RIDGE_PENALTIES = np.logspace(-3, 3, 25)
THESIS = ("augmented", "two_parameters")


class _Standardised:
    def __init__(self, split: Split) -> None:
        mean, spread = column_moments(split.inputs)
        self._mean = split.targets.mean(axis=-1, keepdims=True)
        self.targets = split.targets - self._mean
        gain = reciprocal(spread)
        self.left, self.singular, right = np.linalg.svd((split.inputs - mean) * gain, False)
        self.axes, self.pull = right.mT, matvec(self.left.mT, self.targets)
        self._test = (split.test_inputs - mean) * gain

    def weights(self, penalty: Array) -> Array:
        shrunk = self.singular / (self.singular**2 + penalty[..., None])
        return matvec(self.axes, shrunk * self.pull)

    def predict(self, penalty: Array) -> Array:
        return np.asarray(matvec(self._test, self.weights(penalty)) + self._mean)


def ridge_cv(problem: _Standardised) -> Array:
    power = problem.singular[..., None, :] ** 2
    shares = power / (power + RIDGE_PENALTIES[:, None])
    misses = problem.targets[..., None, :] - (shares * problem.pull[..., None, :]) @ problem.left.mT
    slack = 1 - 1 / problem.targets.shape[-1] - shares @ (problem.left**2).mT
    return problem.predict(RIDGE_PENALTIES[mean_square(misses / slack).argmin(axis=-1)])


def bayesian_ridge(problem: _Standardised) -> Array:
    """MacKay's updates, with scikit-learn's start, priors and stopping rule."""
    n_rows, power, prior = problem.targets.shape[-1], problem.singular**2, 2e-6
    penalty = problem.targets.var(axis=-1) + np.finfo(float).eps
    outside = problem.targets - matvec(problem.left, problem.pull)
    running, before = np.ones(penalty.shape, dtype=bool), None
    for _ in range(300):
        weights, shares = problem.weights(penalty), power / (power + penalty[..., None])
        misfit = dot(outside, outside) + dot((1 - shares) ** 2, problem.pull**2)
        used = shares.sum(axis=-1)
        weight_precision = (used + prior) / (dot(weights, weights) + prior)
        noise_precision = (n_rows - used + prior) / (misfit + prior)
        penalty = np.where(running, weight_precision / noise_precision, penalty)
        if before is not None:
            running &= np.abs(weights - before).sum(axis=-1) >= 1e-3
        if not running.any():
            break
        before = weights
    return problem.predict(penalty)


def predictions(split: Split) -> dict[str, Array]:
    """Nothing here sees the test targets. The thesis's methods need more rows than weights."""
    inputs, targets, test = split.inputs, split.targets, split.test_inputs
    standardised, regression = _Standardised(split), Regression(inputs, targets)
    found = {
        "least_squares": regression.least_squares()(test),
        "ridge_cv": ridge_cv(standardised),
        "bayesian_ridge": bayesian_ridge(standardised),
    }
    if inputs.shape[-2] > inputs.shape[-1] + 1:
        root = sample_root(regression.features(test))
        for name in THESIS:
            found[name] = regression.chosen(root, "substitution", name == "two_parameters")[0](test)
    found["inductive_ridge"] = averaged_ridge(inputs, targets)(test)
    found["transductive_ridge"] = averaged_ridge(inputs, targets, test)(test)
    return found


def errors(split: Split) -> dict[str, Array]:
    """Each method's test errors, as one point (1, reps) of an axis."""
    return {name: split.error(guess)[None] for name, guess in predictions(split).items()}
