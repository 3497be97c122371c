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
from augerr._network.objective import Evaluation, RowErrors, Term, WeightedSum, join_networks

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
        self._labels: Array | None = None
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
        _, (training, *fitted) = self._errors(weights)
        labels = next(self._folds)
        if labels is not self._labels:
            self._labels, self._shares = labels, _Shares(labels)
        shares, jacobian = self._shares, cache(lambda source: source.jacobian())

        def gradients(errors: RowErrors, mixes: Array | None) -> Array:
            """(..., P, K + 1): the rows' gradients in each mix. Without mixes, their mean."""
            parts: dict[int, Array] = {}
            for source, slopes, network in errors.slopes:
                if mixes is None:
                    mean = source.backpropagate(slopes / slopes.shape[-1])
                    part = np.repeat(mean[..., None], shares.gap.shape[-1], axis=-1)
                else:
                    part = jacobian(source) @ (slopes[..., None] * mixes)
                parts[network] = parts[network] + part if network in parts else part
            return join_networks(parts, axis=-2)

        wanted = gradients(training, shares.gap)
        offered = [
            gradients(errors, shares.kept(errors.values.shape[-1]) if term.on_train else None)
            for errors, term in zip(fitted, self._fitted, strict=True)
        ]
        gradient = wanted[..., -1]
        term_gradients = np.stack([columns[..., -1] for columns in offered], axis=-1)
        for columns in offered:
            columns[..., -1] = 0  # that column is no fold, and so no equation
        solution = _solve(offered, wanted)
        self.term_weights = np.maximum(solution, 0) if self._hints else solution
        gradient = gradient + matvec(term_gradients, self.term_weights)
        if self._others.terms:
            gradient = gradient + self._others(weights)[1]
        return self.rescore(weights), gradient


class _Shares:
    """Mixes (..., rows, K + 1) of the rows: one for each fold, and last the plain mean."""

    def __init__(self, labels: Array) -> None:
        # The last column is a fold that leaves nothing out. Shuffles keep the folds' sizes.
        sizes = np.append(np.bincount(labels.reshape(-1, labels.shape[-1])[0]), 0)
        self._labels, self._sizes = labels, sizes
        self.gap = np.diag(1 / np.maximum(sizes, 1))[labels] - self.kept(labels.shape[-1])
        """The mean over the rows left out, less that over the rows kept."""
        self.gap[..., -1] *= -1

    def kept(self, n_rows: int) -> Array:
        """The mean over the rows kept. Rows beyond the training rows are never left out."""
        labels, last = self._labels, self._sizes.size - 1
        mixes = (1 - np.diag(self._sizes > 0)) / (n_rows - self._sizes)
        beyond = np.full((*labels.shape[:-1], n_rows - labels.shape[-1]), last)
        return np.asarray(mixes[np.concatenate([labels, beyond], axis=-1)])


def _solve(offered: Sequence[Array], wanted: Array) -> Array:
    """Least-squares coefficients (..., T) of T matrices. A matrix of zeros gets zero."""
    *rows, target = (matrix.reshape(*matrix.shape[:-2], -1) for matrix in (*offered, wanted))
    gram = np.empty((*target.shape[:-1], len(rows), len(rows)))
    for i, j in itertools.combinations_with_replacement(range(len(rows)), 2):
        product = np.vecdot(rows[i], rows[j])
        nudged = product * (1 + 1e-12) + (product == 0) if i == j else product
        gram[..., i, j] = gram[..., j, i] = nudged
    pull = np.stack([np.vecdot(row, target) for row in rows], axis=-1)
    return np.linalg.solve(gram, pull[..., None])[..., 0]


def augmented_halves(training: LossTerm, test_inputs: Inputs) -> list[FittedTerm]:
    """A_y and A_x of §3.6, whose fitted weights are α1 and −α2."""
    return [
        FittedTerm(LossTerm(test_inputs, 0.0, training.loss), on_train=False),
        FittedTerm(LossTerm(training.inputs, 0.0, training.loss), on_train=True),
    ]


def cross_validated_augmentation(
    training: LossTerm, test_inputs: Inputs, folds: Iterator[Array]
) -> FoldObjective:
    halves = augmented_halves(training, test_inputs)
    return FoldObjective(training.alone, halves, folds, hints=False)
