"""The lecture's noisy sinusoid (1), and polynomial fits to it."""

import numpy as np

from augerr._arrays import Array, matvec, mean_square
from augerr._linear.basis import polynomial_basis
from augerr._linear.spectrum import least_squares
from augerr._model_selection import penalised_fit
from augerr_experiments.experiment import Block

NOISE = 0.3
ORDERS = range(10)
DENSE = (np.arange(200) + 0.5) / 200
"""Midpoints, so that a mean over them is an integral over [0, 1]."""

# The ten points of C. Bishop, Pattern Recognition and Machine Learning, 2006, figure 1.2.
INPUTS = np.linspace(0, 1, 10)
TARGETS = np.array(
    [
        0.349486,
        0.830839,
        1.007332,
        0.971507,
        0.133066,
        0.166823,
        -0.848307,
        -0.445686,
        -0.563567,
        0.261502,
    ]
)


def truth(inputs: Array) -> Array:
    return np.asarray(np.sin(2 * np.pi * inputs))


def noisy(block: Block, stream: str, inputs: Array) -> Array:
    return truth(inputs) + NOISE * block.normal(f"sinusoid {stream}", inputs.shape[-1])


def powers(inputs: Array, order: int) -> Array:
    return polynomial_basis(inputs[..., None], order)


def fit(inputs: Array, targets: Array, order: int, penalty: float = 0.0) -> Array:
    features = powers(inputs, order)
    return (
        penalised_fit(features, targets, penalty) if penalty else least_squares(features, targets)
    )


def evaluate(weights: Array, inputs: Array) -> Array:
    return matvec(powers(inputs, weights.shape[-1] - 1), weights)


def rms(weights: Array, inputs: Array, targets: Array) -> Array:
    """The lecture's (4)."""
    return np.sqrt(mean_square(evaluate(weights, inputs) - targets))


def distance(weights: Array) -> Array:
    """The root-mean-square distance to the sinusoid."""
    return rms(weights, DENSE, truth(DENSE))
