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

    def __hash__(self) -> int: ...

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
        weighted = np.empty((*slopes.shape, self.inputs.rows.shape[-1]))
        # Through the transpose, NumPy's inner loop runs over the rows and not the few columns.
        np.multiply(slopes[..., None, :], self.inputs.columns, out=weighted.mT, order="C")
        by_input = self.hidden_slope() @ weighted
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
        return self.spread(1, self.hidden, gain)[0]

    def spread(self, by_bias: float, by_output: Array, by_activation: Array) -> tuple[Array, Array]:
        """A Jacobian from the derivatives by v0, by each v_i and by each unit's activation.

        The second array is a view (..., H, 1 + n_inputs, rows) of its input weights' part.
        """
        *batch, n_hidden, n_rows = by_output.shape
        width = self.inputs.rows.shape[-1]
        jacobian = np.empty((*batch, weight_count(width - 1, n_hidden), n_rows))
        jacobian[..., 0, :] = by_bias
        jacobian[..., 1 : n_hidden + 1, :] = by_output
        by_input = jacobian[..., n_hidden + 1 :, :].reshape(*batch, n_hidden, width, n_rows)
        np.multiply(by_activation[..., None, :], self.inputs.columns[..., None, :, :], out=by_input)
        return jacobian, by_input


def predict(weights: Array, inputs: Inputs) -> Array:
    """The outputs (..., rows)."""
    return Forward(weights, inputs).outputs


def hidden_features(weights: Array, inputs: Inputs) -> Array:
    """Φ (..., rows, H + 1): the linear model that the output weights see (§3.3)."""
    return with_constant(Forward(weights, inputs).hidden.mT)
