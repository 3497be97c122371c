"""The synthetic linear problem of §2.5.2, and the methods that chapter 2 compares on it."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import Self

import numpy as np
from pydantic import model_validator

from augerr._arrays import Array, dot, matvec, mean_square
from augerr._descent import Descent
from augerr._linear.augmented import Criterion, augmented_weights, choose_alpha
from augerr._linear.cross_validation import generalized_error, leave_one_out_error
from augerr._linear.early_stopping import early_stopping_splits
from augerr._linear.information import sample_root
from augerr._linear.spectrum import Fit, decompose, whiten
from augerr._linear.substitution import PlugIn, substitute, substitute_pair, substituted_error
from augerr._linear.weight_decay import choose_decay, decay_spectrum, decayed_weights
from augerr_experiments.experiment import Block, Values, ratios
from augerr_experiments.settings import (
    Axis,
    Count,
    Passes,
    Repeated,
    Snr,
    TestRows,
    TrainRows,
    Weights,
    require_rows,
)

START_SPREAD = 0.01
_NUMBERS_PER_BLOCK = 4_000_000


class LinearBase(Repeated):
    """An experiment may take a list for any of the sizes."""

    snr: Axis[Snr]
    test_noise: bool
    plug_in: PlugIn

    def _sizes(self, key: str) -> list[int]:
        return [int(size) for size in np.atleast_1d(getattr(self, key))]

    @model_validator(mode="after")
    def _enough_rows(self) -> Self:
        require_rows(min(self._sizes("n_train")), max(self._sizes("n_weights")))
        return self

    @property
    def block_size(self) -> int:
        n_train, n_test, n_weights = (
            max(self._sizes(k)) for k in ("n_train", "n_test", "n_weights")
        )
        numbers = (n_train + n_test) * max(n_weights, 4 * len(self.snr))
        return int(np.clip(_NUMBERS_PER_BLOCK // numbers, 1, 250))


class Linear(LinearBase):
    n_train: TrainRows
    n_test: TestRows
    n_weights: Weights


class Stopping(Linear):
    passes: Passes


class AveragedStopping(Stopping):
    n_splits: Count

    @property
    def block_size(self) -> int:
        return max(1, min(super().block_size, 200 // self.n_splits))


class Problem:
    """A block of problems with σ² = 1. Arrays that depend on the SNR have it as a first axis."""

    def __init__(
        self, settings: LinearBase, block: Block, n_train: int, n_test: int, n_weights: int
    ) -> None:
        self.settings, self.block = settings, block
        self.features = block.normal("linear train", n_train, n_weights)
        self.test_features = block.normal("linear test", n_test, n_weights)
        self.root = sample_root(self.test_features)
        direction = block.normal("linear target", n_weights)
        direction /= np.sqrt(dot(direction, direction))[:, None]
        self.target = np.sqrt(settings.snr)[:, None, None] * direction
        self.clean = matvec(self.features, self.target)
        self.targets = self.clean + block.normal("linear noise", n_train)
        self._test_noise = block.normal("linear test noise", n_test) if settings.test_noise else 0

    @classmethod
    def of(cls, settings: Linear, block: Block) -> Self:
        return cls(settings, block, settings.n_train, settings.n_test, settings.n_weights)

    def test_error(self, weights: Array) -> Array:
        return mean_square(matvec(self.test_features, weights - self.target) - self._test_noise)

    def generalization_error(self, weights: Array) -> Array:
        return dot(weights - self.target, weights - self.target) + self.settings.test_noise

    @cached_property
    def fit(self) -> Fit:
        return decompose(self.features, self.root).fit(self.targets)

    @cached_property
    def decay_fit(self) -> Fit:
        return decay_spectrum(self.features).fit(self.targets)

    def substituted(self, fit: Fit) -> Array:
        return augmented_weights(fit, substitute(fit, self.settings.plug_in))

    def substituted_pair(self, fit: Fit) -> Array:
        return augmented_weights(fit, *substitute_pair(fit, self.settings.plug_in))

    def augmented(self, criterion: Callable[[Fit], Criterion]) -> Array:
        return augmented_weights(self.fit, choose_alpha(self.fit.spectrum, criterion(self.fit)))

    def decayed(self, criterion: Callable[[Fit], Criterion]) -> Array:
        fit = self.decay_fit
        return decayed_weights(fit, choose_decay(fit.spectrum, criterion(fit)))

    def stopped(self, divisor: int, passes: int, n_splits: int = 1) -> Array:
        """Early stopping on N / divisor rows, (snr, reps, splits, p). Splits nest as they grow."""
        n_train, n_weights = self.features.shape[-2:]
        orders = self.block.orders("linear splits", n_splits, n_train)
        starts = START_SPREAD * self.block.normal("linear starts", n_splits, n_weights)
        n_validation = max(1, round(n_train / divisor))
        return early_stopping_splits(
            self.features, self.targets, n_validation, orders, starts, Descent(passes)
        )

    def solutions(self, methods: Iterable[str]) -> dict[str, Array]:
        return {name: METHODS[name](self) for name in ("least_squares", *methods)}

    def errors(self, solutions: dict[str, Array]) -> dict[str, Array]:
        return {name: self.test_error(weights) for name, weights in solutions.items()}

    def compare(self, solutions: dict[str, Array]) -> Iterator[Values]:
        return ratios(self.settings.snr, self.errors(solutions), "least_squares")


METHODS: dict[str, Callable[[Problem], Array]] = {
    "least_squares": lambda p: p.fit.weights(),
    "augmented": lambda p: p.substituted(p.fit),
    "augmented_loo": lambda p: p.augmented(leave_one_out_error),
    "augmented_gcv": lambda p: p.augmented(generalized_error),
    "two_parameters": lambda p: p.substituted_pair(p.fit),
    "shrinkage_only": lambda p: p.substituted_pair(whiten(p.features).fit(p.targets)),
    "weight_decay": lambda p: p.decayed(
        lambda fit: substituted_error(fit, p.settings.plug_in, p.root)
    ),
    "weight_decay_loo": lambda p: p.decayed(leave_one_out_error),
    "weight_decay_gcv": lambda p: p.decayed(generalized_error),
}


def comparing(methods: Sequence[str]) -> Callable[[Linear, Block], Iterator[Values]]:
    def simulate(settings: Linear, block: Block) -> Iterator[Values]:
        problem = Problem.of(settings, block)
        return problem.compare(problem.solutions(methods))

    return simulate
