"""An objective whose term weights are fitted to the fold gradients at each pass (§3.6, §4.3).

For every fold, the gradient on the rows left out should equal the gradient on the rows kept plus
a weighted sum of the other terms' gradients. The weights solve all those equations together, by
least squares.
"""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from augerr._arrays import Array, dot, matvec
from augerr._descent import Descent, Observer
from augerr._network.losses import LossTerm
from augerr._network.model import Inputs
from augerr._network.objective import Evaluation, RowErrors, Term, WeightedSum

_SHUFFLES_PER_DRAW = 50


def shuffled_folds(
    generators: Sequence[np.random.Generator], n_rows: int, n_folds: int
) -> Iterator[Array]:
    """Endless fold labels (generators, n_rows), shuffled anew each time."""
    if not 2 <= n_folds <= n_rows:
        raise ValueError(f"Cannot split {n_rows} rows into {n_folds} folds; use 2 to {n_rows}.")
    labels = np.tile(np.arange(n_rows) % n_folds, (_SHUFFLES_PER_DRAW, 1))
    if n_folds == n_rows:
        return itertools.repeat(labels[:1])
    draws = (
        np.stack([generator.permuted(labels, axis=1) for generator in generators], axis=1)
        for _ in itertools.count()
    )
    return itertools.chain.from_iterable(draws)


@dataclass(frozen=True)
class FittedTerm:
    term: Term
    on_train: bool
    """Its first rows are the training rows, of which each fold leaves out its own."""


class FoldObjective:
    """`fixed` plus the fitted terms. The first term of `fixed` is the training error.

    Hints (§4.3) clip their weights at zero and let the whole objective drive the rate. The
    augmented error (§3.6) does neither: its weights are free, and `fixed` drives the rate.
    """

    def __init__(
        self, fixed: WeightedSum, fitted: Sequence[FittedTerm], folds: Iterator[Array], hints: bool
    ) -> None:
        self._fixed, self._fitted, self._folds, self._hints = fixed, fitted, folds, hints
        self._others = WeightedSum(fixed.terms[1:], fixed.n_networks)
        self._latest: tuple[Evaluation, list[RowErrors]] | None = None
        self.term_weights: Array = np.zeros(len(fitted))

    def descend(self, descent: Descent, start: Array, observers: Sequence[Observer] = ()) -> Array:
        return descent.run(self, start, observers, self.rescore)

    def _errors(self, weights: Array) -> tuple[Evaluation, list[RowErrors]]:
        # A step that is kept comes back as the same array, and need not be evaluated twice.
        if self._latest is None or self._latest[0].weights is not weights:
            evaluation = Evaluation(weights, self._fixed.n_networks)
            terms = [self._fixed.terms[0][1], *(fitted.term for fitted in self._fitted)]
            self._latest = evaluation, [term(evaluation) for term in terms]
        return self._latest

    def rescore(self, weights: Array) -> Array:
        """The value that drives the rate, under the term weights fitted last."""
        _, (training, *fitted) = self._errors(weights)
        value = training.mean + self._others.value(weights)
        if self._hints:
            value = value + dot(self.term_weights, np.stack([t.mean for t in fitted], axis=-1))
        return value

    def __call__(self, weights: Array) -> tuple[Array, Array]:
        evaluation, (training, *fitted) = self._errors(weights)
        labels = next(self._folds)
        left_out = (labels[..., None] == np.arange(labels.max() + 1)).astype(float)
        jacobian = cache(lambda source: source.jacobian())

        def gradients(errors: RowErrors, shares: Array | None) -> Array:
            """(..., P, K): the rows' gradients summed by shares (..., rows, K), or averaged."""
            batch, n_rows = errors.values.shape[:-1], errors.values.shape[-1]
            total = np.zeros((*batch, weights.shape[-1], 1 if shares is None else shares.shape[-1]))
            for source, slopes, network in errors.slopes:
                total[..., evaluation.span(network), :] += (
                    source.backpropagate(slopes / n_rows)[..., None]
                    if shares is None
                    else jacobian(source) @ (slopes[..., None] * shares)
                )
            return total

        # In each block of columns, the last is the term's gradient on all its rows.
        gap = _shares(left_out) - _shares(1 - left_out)
        gap[..., -1] = 1 / gap.shape[-2]
        wanted = gradients(training, gap)
        offered = np.empty((*wanted.shape[:-2], len(fitted), *wanted.shape[-2:]))
        for index, (errors, term) in enumerate(zip(fitted, self._fitted, strict=True)):
            kept = _kept_shares(left_out, errors.values.shape[-1]) if term.on_train else None
            offered[..., index, :, :] = gradients(errors, kept)
        gradient, term_gradients = wanted[..., -1], offered[..., -1].copy()
        offered[..., -1] = 0
        batch = wanted.shape[:-2]
        solution = _solve(offered.reshape(*batch, len(fitted), -1), wanted.reshape(*batch, -1))
        self.term_weights = np.maximum(solution, 0) if self._hints else solution
        gradient = gradient + matvec(term_gradients.mT, self.term_weights)
        if self._others.terms:
            gradient = gradient + self._others(weights)[1]
        return self.rescore(weights), gradient


def _shares(members: Array) -> Array:
    """Averaging weights for each column of members (..., rows, K), then for all the rows."""
    members = np.concatenate([members, np.ones((*members.shape[:-1], 1))], axis=-1)
    return np.asarray(members / members.sum(axis=-2, keepdims=True))


def _kept_shares(left_out: Array, n_rows: int) -> Array:
    kept = np.ones((*left_out.shape[:-2], n_rows, left_out.shape[-1]))
    kept[..., : left_out.shape[-2], :] -= left_out
    return _shares(kept)


def _solve(rows: Array, wanted: Array) -> Array:
    """Least-squares coefficients (..., T) of rows (..., T, n). A row of zeros gets zero."""
    gram = dot(rows[..., :, None, :], rows[..., None, :, :])
    diagonal = np.einsum("...ii->...i", gram)
    diagonal[...] = diagonal * (1 + 1e-12) + (diagonal == 0)
    return np.linalg.solve(gram, matvec(rows, wanted)[..., None])[..., 0]


def cross_validated_augmentation(
    training: LossTerm, test_inputs: Inputs, folds: Iterator[Array]
) -> FoldObjective:
    """§3.6. Its `term_weights` are (α1, −α2)."""
    on_test = FittedTerm(LossTerm(test_inputs, 0.0, training.loss), on_train=False)
    on_train = FittedTerm(LossTerm(training.inputs, 0.0, training.loss), on_train=True)
    return FoldObjective(training.alone, [on_test, on_train], folds, hints=False)
