"""What a descent remembers. A stopping rule is an observer that keeps one pass's weights."""

from collections.abc import Callable

import numpy as np

from augerr._arrays import Array

Score = Callable[[Array], Array]


class History:
    """Records `measure(weights)` at every `every`-th pass."""

    def __init__(self, measure: Score, every: int = 1) -> None:
        self._measure, self._every = measure, every
        self._records: list[Array] = []

    def __call__(self, index: int, weights: Array, value: Array) -> None:
        if index % self._every == 0:
            self._records.append(self._measure(weights))

    @property
    def values(self) -> Array:
        """The records, with the pass as the last axis."""
        return np.stack(self._records, axis=-1)

    @property
    def passes(self) -> Array:
        return np.arange(len(self._records)) * self._every


class StoppingRule:
    """Keeps `weights` (..., P) from the pass `stopped_at` (...)."""

    weights: Array
    stopped_at: Array

    def _keep(self, index: int, weights: Array, where: Array) -> None:
        if index == 0:
            self.weights = weights.copy()
            self.stopped_at = np.zeros(weights.shape[:-1], dtype=int)
        elif where.any():
            self.weights[where] = weights[where]
            self.stopped_at[where] = index


class Least(StoppingRule):
    """Stops where a score is least: a validation error, say. By default, the objective."""

    def __init__(self, score: Score | None = None) -> None:
        self._score = score
        self._least: Array = np.array(np.inf)

    def __call__(self, index: int, weights: Array, value: Array) -> None:
        score = value if self._score is None else self._score(weights)
        self._keep(index, weights, np.asarray(score < self._least))
        self._least = np.fmin(self._least, score)


class FirstBelow(StoppingRule):
    """Stops when the objective first reaches `level` (...), or else at the last pass."""

    def __init__(self, level: Array) -> None:
        self._level = level
        self._running: Array = np.array(True)

    def __call__(self, index: int, weights: Array, value: Array) -> None:
        self._keep(index, weights, self._running)
        self._running = self._running & ~(value <= self._level)


class SteadyGrowth(StoppingRule):
    """Stops once |score| has grown at `patience` looks in a row (§3.5.4), or else at the end.

    Looks are `every` passes apart, which steps over the jitter of the adaptive rate. They begin
    after `warm_up` passes, because every score grows while the weights leave zero.
    """

    def __init__(
        self, score: Score, patience: int = 4, every: int = 25, warm_up: int = 100
    ) -> None:
        self._score, self._patience, self._every, self._warm_up = score, patience, every, warm_up
        self._size: Array = np.array(np.inf)

    def __call__(self, index: int, weights: Array, value: Array) -> None:
        if index == 0:
            self._streak = np.zeros(np.shape(value), dtype=int)
        running = np.asarray(self._streak < self._patience)
        self._keep(index, weights, running)
        if index >= self._warm_up and index % self._every == 0:
            size = np.abs(self._score(weights))
            streak = np.where(size > self._size, self._streak + 1, 0)
            self._streak, self._size = np.where(running, streak, self._streak), size
