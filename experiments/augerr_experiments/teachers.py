"""The teacher-student problems of chapters 1, 3, 4 and 5."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Annotated, Literal, Self

import numpy as np
from pydantic import Field

from augerr._arrays import Array, mean_square
from augerr._descent import Descent, Observer
from augerr._network.losses import LossTerm
from augerr._network.model import Inputs, predict, weight_count
from augerr._observers import Least
from augerr_experiments.experiment import Block
from augerr_experiments.settings import Axis, Count, Passes, Repeated, Snr, Whole

Kind = Literal["grid", "uniform", "even"]
"""Chapter 3's evenly spaced inputs, the same range at random, or chapter 4's even target."""

TEACHER_UNITS = 10
REACH = 10.0
NetworkRows = Annotated[Whole, Field(ge=3, le=1000)]


class Networks(Repeated):
    snr: Axis[Snr]
    n_train: NetworkRows
    n_test: NetworkRows
    n_hidden: Count
    passes: Passes
    undo_bad_steps: bool

    @property
    def block_size(self) -> int:
        """About a hundred networks at once keep the hidden layer in the processor's cache."""
        numbers = len(self.snr) * self.n_hidden * (self.n_train + self.n_test)
        return max(1, min(100_000 // numbers, 50))

    def at_snr(self, snr: float) -> Self:
        return self.model_copy(update={"snr": (snr,)})


@dataclass(frozen=True)
class Problem:
    """A block of problems. Weights and targets have the batch axes (snr, repetition)."""

    kind: Kind
    block: Block
    snr: tuple[float, ...]
    n_train: int
    n_test: int
    n_hidden: int
    descent: Descent

    def draw_inputs(self, name: str, rows: int) -> Inputs:
        stream = f"{self.kind} {name} inputs"
        if self.kind == "grid":
            return Inputs(np.linspace(-REACH, REACH, rows)[:, None])
        if self.kind == "uniform":
            return Inputs(REACH * (2 * self.block.uniform(stream, rows, 1) - 1))
        return Inputs(np.sqrt(10) * self.block.normal(stream, rows, 1))

    @cached_property
    def teacher(self) -> Array:
        weights = self.block.normal(f"{self.kind} teacher", weight_count(1, TEACHER_UNITS))
        if self.kind == "even":
            half = TEACHER_UNITS // 2
            weights[:, 1 + half : 1 + 2 * half] = weights[:, 1 : 1 + half]
            weights[:, -2 * half :] = weights[:, -4 * half : -2 * half] * np.tile([1, -1], half)
        return weights

    @cached_property
    def train_inputs(self) -> Inputs:
        return self.draw_inputs("train", self.n_train)

    @cached_property
    def noise_spread(self) -> Array:
        variance = predict(self.teacher, self.train_inputs).var(axis=-1, keepdims=True)
        return np.asarray(np.sqrt(variance / np.array(self.snr)[:, None, None]))

    @cached_property
    def targets(self) -> Array:
        noise = self.noise_spread * self.block.normal(f"{self.kind} noise", self.n_train)
        return np.asarray(predict(self.teacher, self.train_inputs) + noise)

    @cached_property
    def training(self) -> LossTerm:
        return LossTerm(self.train_inputs, self.targets)

    @cached_property
    def test(self) -> LossTerm:
        inputs = self.draw_inputs("test", self.n_test)
        return LossTerm(inputs, predict(self.teacher, inputs))

    def starts(self, n_networks: int = 1) -> Array:
        size = n_networks * weight_count(1, self.n_hidden)
        spread = np.sqrt(1e-3 if self.kind == "even" else 1e-4)
        return np.tile(
            spread * self.block.normal(f"{self.kind} start", size), (len(self.snr), 1, 1)
        )

    def train(self, *observers: Observer) -> Array:
        return self.descent.run(self.training.alone, self.starts(), observers)

    @cached_property
    def trained(self) -> Array:
        """The last pass of plain descent."""
        return self.train()

    @cached_property
    def validated(self) -> Array:
        """Early stopping on a random third of the training rows (§3.5.3)."""
        order = self.block.orders(f"{self.kind} validation", self.n_train)
        points = np.broadcast_to(self.train_inputs.points, (*order.shape, 1))
        points = np.take_along_axis(points, order[..., None], axis=-2)
        targets = np.take_along_axis(self.targets, order[None], axis=-1)
        cut = self.n_train // 3
        held_out = Inputs(points[:, :cut])
        stop = Least(lambda weights: mean_square(predict(weights, held_out) - targets[..., :cut]))
        rest = LossTerm(Inputs(points[:, cut:]), targets[..., cut:])
        self.descent.run(rest.alone, self.starts(), [stop])
        return stop.weights

    def errors(self, solutions: dict[str, Array]) -> dict[str, Array]:
        return {name: self.test.value(weights) for name, weights in solutions.items()}


_remembered = lru_cache(maxsize=24)(Problem)


def problem_of(kind: Kind, settings: Networks, block: Block) -> Problem:
    """Figures that one process makes in a row share their trained networks."""
    descent = Descent(settings.passes, settings.undo_bad_steps)
    sizes = settings.n_train, settings.n_test, settings.n_hidden
    return _remembered(kind, block, settings.snr, *sizes, descent)
