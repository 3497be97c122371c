"""An objective is a weighted sum of terms, with one backpropagation for each input set."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from augerr._arrays import Array
from augerr._network.model import Differentiable, Forward, Inputs


class Evaluation:
    """The forward passes of one set of weights, each made when a term first asks for it.

    A loss with several networks joins their weight vectors, which have equal length.
    """

    def __init__(self, weights: Array, n_networks: int = 1) -> None:
        self.weights = weights
        self._size = weights.shape[-1] // n_networks
        self._passes: dict[tuple[Inputs, int], Forward] = {}

    def on(self, inputs: Inputs, network: int = 0) -> Forward:
        if (inputs, network) not in self._passes:
            own = self.weights[..., network * self._size : (network + 1) * self._size]
            self._passes[inputs, network] = Forward(own, inputs)
        return self._passes[inputs, network]


class Slope(NamedTuple):
    """The derivative (..., rows) of each row's error by the outputs of `source`."""

    source: Differentiable
    values: Array
    network: int = 0


class RowErrors(NamedTuple):
    """A term, row by row. Its value is the mean of `values` (..., rows)."""

    values: Array
    slopes: Sequence[Slope]

    @property
    def mean(self) -> Array:
        return np.asarray(self.values.sum(axis=-1) / self.values.shape[-1])


Term = Callable[[Evaluation], RowErrors]


@dataclass(frozen=True)
class WeightedSum:
    """Σ weight × term, as an objective for `Descent.run`."""

    terms: Sequence[tuple[float, Term]]
    n_networks: int = 1

    def value(self, weights: Array) -> Array:
        return self.total(Evaluation(weights, self.n_networks))

    def total(self, evaluation: Evaluation) -> Array:
        return np.asarray(sum(weight * term(evaluation).mean for weight, term in self.terms))

    def __call__(self, weights: Array) -> tuple[Array, Array]:
        evaluation = Evaluation(weights, self.n_networks)
        errors = [(weight, term(evaluation)) for weight, term in self.terms]
        value = np.asarray(sum(weight * rows.mean for weight, rows in errors))
        merged: dict[tuple[Differentiable, int], Array] = {}
        for weight, rows in errors:
            for source, slopes, network in rows.slopes:
                share, key = slopes * (weight / slopes.shape[-1]), (source, network)
                merged[key] = merged[key] + share if key in merged else share
        parts: dict[int, Array] = {}
        for (source, network), slopes in merged.items():
            part = source.backpropagate(slopes)
            parts[network] = parts[network] + part if network in parts else part
        return value, join_networks(parts, axis=-1)


def join_networks(parts: dict[int, Array], axis: int) -> Array:
    """One gradient from each network's part of it."""
    return parts[0] if len(parts) == 1 else np.concatenate([parts[i] for i in sorted(parts)], axis)
