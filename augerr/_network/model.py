"""The network (3.1): g(x) = v0 + Σ_i v_i tanh(v_i0 + Σ_j v_ij x_j).

Weights are one vector in the thesis's order: v0 and the H output weights, then each hidden unit's
bias and input weights. Its length and the number of inputs therefore fix H.
"""

from typing import Protocol

import numpy as np

from augerr._arrays import Array, matvec, with_constant


def weight_count(n_inputs: int, n_hidden: int) -> int:
    return 1 + n_hidden * (n_inputs + 2)


class Inputs:
    """A set of inputs (..., rows, n_inputs). Terms that share one share its forward pass."""

    def __init__(self, points: Array) -> None:
        self.points = points
        self.rows = with_constant(points)
        self.columns = np.ascontiguousarray(self.rows.mT)


class Differentiable(Protocol):
    """A number for each input row, with its derivatives by the weights."""

    outputs: Array

    def backpropagate(self, slopes: Array) -> Array:
        """Σ_n slopes_n ∂output_n/∂v: (..., rows) to (..., P)."""

    def jacobian(self) -> Array:
        """∂output_n/∂v, shape (..., P, rows)."""


class Forward:
    """One forward pass of weights (..., P) over a set of inputs."""

    def __init__(self, weights: Array, inputs: Inputs) -> None:
        width = inputs.rows.shape[-1]
        n_hidden, spare = divmod(weights.shape[-1] - 1, width + 1)
        if spare:
            raise ValueError(f"{weights.shape[-1]} weights fit no network of {width - 1} inputs.")
        self.inputs = inputs
        self.output_weights = weights[..., 1 : n_hidden + 1]
        self.input_weights = weights[..., n_hidden + 1 :].reshape(*weights.shape[:-1], -1, width)
        activation = self.input_weights @ inputs.columns
        self.hidden: Array = np.tanh(activation, out=activation)
        self.outputs = matvec(self.hidden.mT, self.output_weights) + weights[..., :1]

    def hidden_slope(self) -> Array:
        """tanh′ at every unit and row, shape (..., H, rows)."""
        slope = np.square(self.hidden)
        return np.asarray(np.subtract(1, slope, out=slope))

    def backpropagate(self, slopes: Array) -> Array:
        by_input = self.hidden_slope() @ (slopes[..., None, :] * self.inputs.columns).mT.copy()
        by_input *= self.output_weights[..., None]
        parts = [
            slopes.sum(axis=-1, keepdims=True),
            matvec(self.hidden, slopes),
            by_input.reshape(*by_input.shape[:-2], -1),
        ]
        return np.concatenate(parts, axis=-1)

    def jacobian(self) -> Array:
        gain = self.hidden_slope()
        gain *= self.output_weights[..., None]
        return join_jacobian(
            1, self.hidden, gain[..., None, :] * self.inputs.columns[..., None, :, :]
        )


def join_jacobian(by_bias: float, by_output: Array, by_input: Array) -> Array:
    """(..., P, rows) from the parts for v0, for v_i (..., H, rows) and v_ij (..., H, j, rows)."""
    *batch, _, n_rows = by_output.shape
    parts = [np.full((*batch, 1, n_rows), by_bias), by_output, by_input.reshape(*batch, -1, n_rows)]
    return np.concatenate(parts, axis=-2)


def predict(weights: Array, inputs: Inputs) -> Array:
    """The outputs (..., rows)."""
    return Forward(weights, inputs).outputs


def hidden_features(weights: Array, inputs: Inputs) -> Array:
    """Φ (..., rows, H + 1): the linear model that the output weights see (§3.3)."""
    return with_constant(Forward(weights, inputs).hidden.mT)
