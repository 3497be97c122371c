"""Augmented output weights, with the input weights held fixed (§3.3 to §3.5).

The hidden features are numerically singular. Directions under `rank_cut` of the largest singular
value are dropped, and that part of the weights is left alone.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np

from augerr._arrays import Array, dot, matvec, mean_square
from augerr._descent import Descent
from augerr._linear.augmented import Ends, denominators
from augerr._linear.information import sample_root
from augerr._linear.spectrum import Fit, diagonalise, whiten_by_svd
from augerr._linear.substitution import best_pair
from augerr._network.model import Inputs, hidden_features
from augerr._search import minimise_pair

Search = Literal["descent", "exact"]
_PairObjective = Callable[[Array, Array], tuple[Array, Array]]
"""(α1, α2) to a value (...) and its gradient (..., 2)."""

_CEILING = 2.0  # |α2 − α1 λ| < 1 keeps every denominator between 0 and 2
_SEARCH_PASSES = 1000


@dataclass(frozen=True)
class Augmented:
    weights: Array
    """The whole networks (..., P)."""
    alpha1: Array
    alpha2: Array


class OutputLayer:
    """The linear problem that the hidden units of `weights` (..., P) pose.

    Its methods take and return whole networks with those same input weights. A network that
    overflowed in training stays NaN. The descent search keeps every denominator above `floor`.
    """

    def __init__(
        self,
        weights: Array,
        train: Inputs,
        targets: Array,
        test: Inputs,
        rank_cut: float = 1e-8,
        floor: float = 0.0,
    ) -> None:
        finite = np.nan_to_num(weights)
        self._features, self._targets = hidden_features(finite, train), targets
        self._root, self._rank_cut = sample_root(hidden_features(finite, test)), rank_cut
        self._size, self._floor = self._features.shape[-1], floor
        self.spectrum = diagonalise(whiten_by_svd(self._features, rank_cut), self._root)

    def _outputs(self, weights: Array) -> Array:
        return matvec(self._features, weights[..., : self._size])

    def _moved(self, weights: Array, change: Array) -> Array:
        output_weights = weights[..., : self._size] + change
        return np.concatenate([output_weights, weights[..., self._size :]], axis=-1)

    def least_squares(self, weights: Array) -> Array:
        """w0 of §3.3.1."""
        residuals = self._targets - self._outputs(weights)
        return self._moved(weights, self.spectrum.fit(residuals).weights())

    def augment(self, weights: Array, alpha1: Array, alpha2: Array) -> Augmented:
        """Q ŵ of §3.3.2."""
        factors = 1 / denominators(self.spectrum.eigenvalues, alpha1, alpha2)
        change = self.spectrum.fit(self._outputs(weights)).weights(factors - 1)
        return Augmented(self._moved(weights, change), alpha1, alpha2)

    def by_substitution(
        self, weights: Array, search: Search = "descent", passes: int = _SEARCH_PASSES
    ) -> Augmented:
        """Augment around `weights`, which also stand in for the target and give the noise."""
        n_train = self.spectrum.n_train
        if n_train <= self._size:
            raise ValueError(
                f"Cannot estimate the noise from {n_train} training rows and {self._size} output "
                "weights. Give more rows, or use fewer hidden units."
            )
        outputs = self._outputs(weights)
        noise = mean_square(outputs - self._targets) * n_train / (n_train - self._size)
        fit = self.spectrum.fit(outputs)
        if search == "exact":
            return self.augment(weights, *best_pair(fit, noise, _CEILING))
        return self.augment(weights, *self._descend(_expected_error(fit, noise), passes))

    def by_cross_validation(
        self, weights: Array, folds: Array, search: Search = "descent", passes: int = _SEARCH_PASSES
    ) -> Augmented:
        """Augment by the least (3.6). `folds` (..., N) labels each row; all distinct is ordinary.

        A fold's solution is ((1 − α2) Sx′ + α1 Sy)⁻¹ Sx′ ŵ, with Sx′ from the rows it keeps.
        """
        outputs = self._outputs(weights)
        miss = outputs - self._targets
        # For each row: its fold's eigenvalues, and each direction's part in the row's output.
        eigenvalues = parts = np.zeros(1)
        for fold in range(int(folds.max()) + 1):
            kept = folds != fold
            scale = kept / np.sqrt(kept.mean(axis=-1, keepdims=True))
            white = whiten_by_svd(self._features * scale[..., None], self._rank_cut)
            spectrum = diagonalise(white, self._root)
            coordinates = spectrum.fit(outputs * scale).coordinates[..., None, :]
            own_parts = self._features @ spectrum.directions * coordinates
            parts = np.where(kept[..., None], parts, own_parts)
            eigenvalues = np.where(kept[..., None], eigenvalues, spectrum.eigenvalues[..., None, :])
        objective = _validation_error(miss - parts.sum(axis=-1), parts, eigenvalues)
        alphas = self._exact(objective) if search == "exact" else self._descend(objective, passes)
        return self.augment(weights, *alphas)

    def _descend(self, objective: _PairObjective, passes: int) -> tuple[Array, Array]:
        """The thesis's search: descend from zero, refusing steps that rise or leave the region."""
        ends = np.sort(self.spectrum.eigenvalues)[..., [0, -1]]
        zero = np.zeros(ends.shape[:-1])
        at_zero, _ = objective(zero, zero)

        def relative(alphas: Array) -> tuple[Array, Array]:
            value, gradient = objective(alphas[..., 0], alphas[..., 1])
            below = denominators(ends, alphas[..., 0], alphas[..., 1])
            inside = ((below > self._floor) & (below < _CEILING)).all(axis=-1)
            return np.where(inside, value / at_zero, np.inf), gradient / at_zero[..., None]

        descent = Descent(passes, undo_bad_steps=True)
        alphas = np.nan_to_num(descent.run(relative, np.zeros((*zero.shape, 2))))
        return alphas[..., 0], alphas[..., 1]

    def _exact(self, objective: _PairObjective) -> tuple[Array, Array]:
        ends = Ends(self.spectrum)
        batch = self.spectrum.eigenvalues.shape[:-1]

        def at_ends(firsts: Array, lasts: Array) -> Array:
            pairs = zip(np.moveaxis(firsts, -1, 0), np.moveaxis(lasts, -1, 0), strict=True)
            values = [
                objective(*ends.alphas(first + np.zeros(batch), last))[0] for first, last in pairs
            ]
            return np.stack(values, axis=-1)

        return ends.alphas(*minimise_pair(at_ends, np.linspace(0, _CEILING, 21).clip(1e-3)))


def _expected_error(fit: Fit, noise_variance: Array) -> _PairObjective:
    """(2.24) and its gradient."""
    eigenvalues = fit.spectrum.eigenvalues
    signal = eigenvalues * fit.coordinates**2
    noise = eigenvalues * fit.noise_share * noise_variance[..., None] / fit.spectrum.n_train

    def objective(alpha1: Array, alpha2: Array) -> tuple[Array, Array]:
        factors = 1 / denominators(eigenvalues, alpha1, alpha2)
        bias, variance = signal * (factors - 1), noise * factors
        value = dot(bias, factors - 1) + dot(variance, factors) + noise_variance
        slope = 2 * (bias + variance) * factors**2
        return value, np.stack([-dot(slope, eigenvalues), slope.sum(axis=-1)], axis=-1)

    return objective


def _validation_error(base: Array, parts: Array, eigenvalues: Array) -> _PairObjective:
    """(3.6) and its gradient, where a row misses by base + Σ_j parts_j q_j."""
    ends = np.stack([eigenvalues.min(axis=(-2, -1)), eigenvalues.max(axis=(-2, -1))], axis=-1)
    # Rows as the last axis give NumPy longer loops.
    parts, eigenvalues = parts.mT.copy(), eigenvalues.mT.copy()

    def objective(alpha1: Array, alpha2: Array) -> tuple[Array, Array]:
        below = alpha1[..., None, None] * eigenvalues
        below += 1 - alpha2[..., None, None]
        with np.errstate(all="ignore"):
            shrunk = parts / below
            miss = base + shrunk.sum(axis=-2)
            shrunk /= below
            by_alpha2 = shrunk.sum(axis=-2)
            by_alpha1 = -np.einsum("...jn,...jn->...n", shrunk, eigenvalues)
            gradient = np.stack([dot(miss, by_alpha1), dot(miss, by_alpha2)], axis=-1)
        has_minimum = (denominators(ends, alpha1, alpha2) > 0).all(axis=-1)
        return np.where(has_minimum, mean_square(miss), np.inf), 2 * gradient / miss.shape[-1]

    return objective
