"""The training and augmented errors under each loss (§2.1, §3.7).

Under all four losses, the part of the test error that needs no targets is the loss against a
target of zero. So one function builds every augmented error.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from augerr._arrays import Array
from augerr._network.model import Inputs
from augerr._network.objective import Evaluation, RowErrors, Slope, WeightedSum

Targets = Array | float


class Loss(Protocol):
    n_networks: int

    def __call__(self, outputs: Sequence[Array], targets: Targets) -> tuple[Array, list[Array]]:
        """Each row's loss, and its derivative by each network's output."""


class Squared:
    n_networks = 1

    def __call__(self, outputs: Sequence[Array], targets: Targets) -> tuple[Array, list[Array]]:
        miss = outputs[0] - targets
        return miss * miss, [2 * miss]


class Entropic:
    """§3.7.1 for targets of ±1. The model is g = tanh(output), kept in the loss for accuracy."""

    n_networks = 1

    def __call__(self, outputs: Sequence[Array], targets: Targets) -> tuple[Array, list[Array]]:
        (activation,) = outputs
        log_cosh = np.logaddexp(activation, -activation) - np.log(2)
        target_entropy = np.abs(targets) * np.log(2)
        loss = 2 * (log_cosh - targets * activation + target_entropy)
        return loss, [2 * (np.tanh(activation) - targets)]


class InputDependentVariance:
    """§3.7.2. The first network is g and the second is log s."""

    n_networks = 2

    def __call__(self, outputs: Sequence[Array], targets: Targets) -> tuple[Array, list[Array]]:
        mean, log_spread = outputs
        miss = mean - targets
        scaled = miss * np.exp(-2 * log_spread)
        return 2 * log_spread + miss * scaled, [2 * scaled, 2 - 2 * miss * scaled]


class PNorm:
    """§3.7.3."""

    n_networks = 1

    def __init__(self, power: float) -> None:
        if power < 1:
            raise ValueError("The p-norm loss needs a power of 1 or more to have a gradient.")
        self.power = power

    def __call__(self, outputs: Sequence[Array], targets: Targets) -> tuple[Array, list[Array]]:
        miss = outputs[0] - targets
        slope = np.sign(miss) * np.abs(miss) ** (self.power - 1)
        return slope * miss, [self.power * slope]


SQUARED = Squared()


@dataclass(frozen=True)
class LossTerm:
    """The mean loss on a set of inputs: a training, validation or test error, or half of (2.22)."""

    inputs: Inputs
    targets: Targets = 0.0
    loss: Loss = SQUARED

    def __call__(self, evaluation: Evaluation) -> RowErrors:
        passes = [evaluation.on(self.inputs, index) for index in range(self.loss.n_networks)]
        values, slopes = self.loss([forward.outputs for forward in passes], self.targets)
        return RowErrors(values, [Slope(passes[i], slope, i) for i, slope in enumerate(slopes)])

    @property
    def alone(self) -> WeightedSum:
        return WeightedSum([(1.0, self)], self.loss.n_networks)

    def value(self, weights: Array) -> Array:
        return self(Evaluation(weights, self.loss.n_networks)).mean


def augmented_term(
    training: LossTerm, test_inputs: Inputs, alpha1: float = 1.0, alpha2: float = 1.0
) -> WeightedSum:
    """A of §3.1, under the loss of the training error."""
    loss = training.loss
    on_test, on_train = LossTerm(test_inputs, 0.0, loss), LossTerm(training.inputs, 0.0, loss)
    return WeightedSum([(alpha1, on_test), (-alpha2, on_train)], loss.n_networks)


def augmented_objective(
    training: LossTerm, test_inputs: Inputs, alpha1: float = 1.0, alpha2: float = 1.0
) -> WeightedSum:
    """The augmented error E0 + A (2.22)."""
    term = augmented_term(training, test_inputs, alpha1, alpha2)
    return WeightedSum([(1.0, training), *term.terms], term.n_networks)
