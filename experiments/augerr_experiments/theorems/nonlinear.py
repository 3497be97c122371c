"""Theorem 5.2.1 on a one-unit network, and theorem 5.3.1 on random bins."""

from collections.abc import Iterator

import numpy as np

from augerr._level_sets import bin_model_error, mean_error, network_level_steps
from augerr._network.losses import LossTerm
from augerr._network.model import Inputs, predict
from augerr._network.newton import newton_perturbation
from augerr_experiments.experiment import Block, Values

TEACHER = np.array([0.0, 1.0, 0.0, 1.0])
NOISE = 0.05
INPUT_SPREAD = 2.0


def network_levels(block: Block, n_train: int) -> Iterator[Values]:
    """The rise in the mean error over δ, at δ = σ²/N, where Δv is of order N^−½ as required."""
    inputs = Inputs(INPUT_SPREAD * block.normal("theorem network inputs", n_train, 1))
    targets = predict(TEACHER, inputs) + NOISE * block.normal("theorem network noise", n_train)
    training = LossTerm(inputs, targets).alone
    minimum = np.tile(TEACHER, (len(block.reps), 1))
    for _ in range(5):
        minimum = minimum + newton_perturbation(training, minimum)
    directions = block.normal("theorem network directions", 25, TEACHER.size)
    directions = np.concatenate([directions, -directions], axis=-2)
    excess = np.array([NOISE**2 / n_train])
    steps = network_level_steps(training, minimum, excess, directions)[:, 0, :, None]
    # A fine grid with Gaussian weights stands in for the mean over all inputs.
    axis = np.linspace(-5, 5, 81)
    density, everywhere = np.exp(-(axis**2) / 2), Inputs(INPUT_SPREAD * axis[:, None])
    models = np.concatenate([minimum[:, None], minimum[:, None] + steps * directions], axis=-2)
    errors = (
        (predict(models, everywhere) - predict(TEACHER, everywhere)) ** 2 @ density / density.sum()
    )
    rise = (mean_error(errors[:, 1:]) - errors[:, 0]) / excess
    yield Values("measured", "rise", n_train, rise, "5.2.1")


def bins(block: Block, n_train: int) -> Iterator[Values]:
    errors, prior = block.uniform("theorem bins", 20), block.uniform("theorem prior", 20)
    curve = bin_model_error(errors, n_train, np.linspace(0, 1, 101), prior)
    yield Values("measured", "rise", n_train, curve[:, -1] - curve[:, 0], "5.3.1")
    # At large N the curve is a staircase, whose treads are flat to rounding.
    yield Values("measured", "share", n_train, np.diff(curve).min(axis=-1) > -1e-12, "5.3.1")
