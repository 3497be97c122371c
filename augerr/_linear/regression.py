"""The augmented solution for inputs in their own units: what `AugmentedRegression` computes."""

from typing import Literal, NamedTuple

import numpy as np

from augerr._arrays import Array, dot, matvec, with_constant
from augerr._linear.augmented import choose_alpha, choose_alpha_pair, denominators, factors
from augerr._linear.columns import column_moments, reciprocal
from augerr._linear.cross_validation import generalized_error, leave_one_out_error
from augerr._linear.information import distribution_root
from augerr._linear.spectrum import Fit, diagonalise, whiten
from augerr._linear.substitution import substitute, substitute_pair

Rule = Literal["substitution", "loo", "gcv"]

_BARELY_SAMPLED = 1e3
_UNSEEN = 1e-10


class Line(NamedTuple):
    coef: Array
    intercept: Array

    def __call__(self, inputs: Array) -> Array:
        return np.asarray(matvec(inputs, self.coef) + self.intercept[..., None])


class Regression:
    """A training set (..., N, p). With an intercept, the targets are centred as in §2.6.2."""

    def __init__(self, inputs: Array, targets: Array, intercept: bool = True) -> None:
        self._intercept, self._targets = intercept, targets
        self._mean, spread = column_moments(inputs)
        self._gain = reciprocal(spread)
        self.train_features = self.features(inputs)
        self._white = whiten(self.train_features)

    def features(self, inputs: Array) -> Array:
        return with_constant((inputs - self._mean) * self._gain) if self._intercept else inputs

    def distribution_root(self, mean: Array, covariance: Array) -> Array:
        root = distribution_root(mean, covariance)
        if not self._intercept:
            return root
        spread = np.insert(root[..., :-1, :] * self._gain, 0, 0, axis=-1)
        return np.concatenate([spread, self.features(root[..., -1:, :])], axis=-2)

    def _line(self, fit: Fit, shrinkage: Array | float) -> Line:
        weights = matvec(fit.spectrum.directions, shrinkage * fit.coordinates)
        if not self._intercept:
            return Line(weights, np.zeros(weights.shape[:-1]))
        coef = weights[..., 1:] * self._gain[..., 0, :]
        return Line(
            coef, weights[..., 0] + fit.target_mean[..., 0] - dot(coef, self._mean[..., 0, :])
        )

    def least_squares(self) -> Line:
        return self._line(self._white.fit(self._targets, self._intercept), 1.0)

    def fixed(self, root: Array, alpha1: float, alpha2: float) -> Line:
        fit = diagonalise(self._white, root).fit(self._targets, self._intercept)
        return self._line(fit, factors(fit.spectrum, alpha1, alpha2))

    def chosen(self, root: Array, rule: Rule, two_parameters: bool) -> tuple[Line, Array, Array]:
        """The fit, and the (α1, α2) that the rule chose."""
        fit = _without_wild_directions(
            diagonalise(self._white, root).fit(self._targets, self._intercept), self._targets
        )
        spectrum = fit.spectrum
        if rule == "substitution":
            alphas = substitute_pair(fit) if two_parameters else (substitute(fit),) * 2
        else:
            criterion = (leave_one_out_error if rule == "loo" else generalized_error)(fit)
            alphas = (
                choose_alpha_pair(spectrum, criterion)
                if two_parameters
                else (choose_alpha(spectrum, criterion),) * 2
            )
        below = np.maximum(denominators(spectrum.eigenvalues, *alphas), 1e-300)
        shrinkage = 1 / below
        if rule == "substitution":
            # With few test rows some directions miss them all, and (2.10) would let their factors
            # grow without bound. Least squares there predicts the test rows just the same.
            shrinkage = np.where(spectrum.eigenvalues < _UNSEEN, 1.0, shrinkage)
        return self._line(fit, shrinkage), *alphas


def _without_wild_directions(fit: Fit, targets: Array) -> Fit:
    """Drop directions that the training rows barely sample, unless the targets clearly use them.

    Noise along such a direction is magnified λ times on the test rows, and substitution removes
    only a part of it. The further the extrapolation, the more evidence is asked: |t| > λ^¼.
    """
    spectrum, eigenvalues = fit.spectrum, fit.spectrum.eigenvalues
    noise = fit.noise_variance[..., None] / spectrum.n_train
    unclear = fit.coordinates**2 <= np.sqrt(eigenvalues) * noise
    kept = spectrum.kept & ~((eigenvalues > _BARELY_SAMPLED) & unclear)
    if np.array_equal(kept, spectrum.kept):
        return fit
    return spectrum.keeping(kept).fit(targets, fit.centred)
