"""Figures 3.2 and 3.3: the perturbation of a solution, and the tanh unit."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from augerr._descent import Descent
from augerr._network.losses import LossTerm, augmented_objective
from augerr._network.model import Forward, Inputs, predict
from augerr._network.newton import newton_perturbation
from augerr_experiments.experiment import Block, Curve, Experiment
from augerr_experiments.plotting.panels import plot_curves
from augerr_experiments.plotting.schematics import arrow
from augerr_experiments.plotting.style import BLACK
from augerr_experiments.settings import Settings

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from augerr_experiments.engine.run_folder import Stored


UNIT = np.array([0.0, 1.0, 0.0, 1.0])
"""The network g(x) = tanh(x)."""


def perturbation_curves(settings: Settings, block: Block) -> Iterator[Curve]:
    """The errors of a one-unit network along the Newton step (3.4) for its test error."""
    train, test = (
        Inputs(2 * block.normal(f"diagram {name}", 100, 1)[0]) for name in ("train", "test")
    )
    training = LossTerm(train, predict(UNIT, train) + 0.02 * block.normal("diagram noise", 100)[0])
    testing = LossTerm(test, predict(UNIT, test))
    current = Descent(undo_bad_steps=True).run(training.alone, UNIT)
    step, axis = newton_perturbation(testing.alone, current), np.linspace(-1, 2, 61)
    path = current + axis[:, None] * step
    # Choose α as §3.2 supposes: so that the augmented error has the test error's slope.
    full = augmented_objective(training, test)
    own, wanted, offered = (
        objective(current)[1] @ step for objective in (training.alone, testing.alone, full)
    )
    alpha = float((wanted - own) / (offered - own))
    augmented = augmented_objective(training, test, alpha, alpha)
    for series, term in {
        "training_error": training.alone,
        "test_error": testing.alone,
        "augmented": augmented,
    }.items():
        yield Curve(series, axis, term.value(path) - term.value(current))


def draw_perturbation(figure: Figure, stored: Stored) -> None:
    axes = figure.subplots()
    plot_curves(axes, stored, labels={"augmented": "augmented error with the test error's slope"})
    floor = stored.lines()["test_error"][1].min()
    axes.plot(0, 0, "o", color=BLACK)
    axes.annotate(
        "current solution",
        (0, 0),
        (-10, -40),
        textcoords="offset points",
        ha="right",
        arrowprops={"arrowstyle": "-"},
    )
    arrow(axes, (0, 1.25 * floor), (1, 1.25 * floor))
    axes.text(0.5, 1.5 * floor, "Δv", ha="center", va="top")
    axes.set_ylim(2 * floor, -4 * floor)
    axes.set(
        xlabel="position along the Newton step Δv (3.4)",
        ylabel="change in error from the current solution",
    )


def tanh_curves(settings: Settings, block: Block) -> Iterator[Curve]:
    axis = np.linspace(-4, 4, 81)
    forward = Forward(UNIT, Inputs(axis[:, None]))
    yield Curve("tanh(u)", axis, forward.outputs)
    yield Curve("its derivative", axis, forward.hidden_slope()[0])


def draw_tanh(figure: Figure, stored: Stored) -> None:
    axes = figure.subplots()
    plot_curves(axes, stored)
    axes.set(xlabel="activation u", ylabel="value")


FIG3_2 = Experiment(Settings, draw_perturbation, curves=perturbation_curves)
FIG3_3 = Experiment(Settings, draw_tanh, curves=tanh_curves)
