"""Does augmenting help under each loss of §3.7? The thesis derives them and never tries them."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated, Literal

import numpy as np
from pydantic import Field

from augerr._network.fold_descent import cross_validated_augmentation, shuffled_folds
from augerr._network.losses import (
    SQUARED,
    Entropic,
    InputDependentVariance,
    Loss,
    LossTerm,
    PNorm,
    augmented_objective,
)
from augerr._network.model import Inputs, predict
from augerr_experiments.chapter3.layers import Folds
from augerr_experiments.claims import (
    Claim,
    Results,
    below,
)
from augerr_experiments.experiment import Block, Experiment, Values, along
from augerr_experiments.plotting.panels import (
    SNR,
    grid,
    plot_points,
    reference_line,
)
from augerr_experiments.teachers import REACH, Problem, problem_of

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from augerr_experiments.engine.run_folder import Stored


NAMES = {
    "quadratic": "quadratic loss",
    "p_norm": "p-norm loss",
    "entropic": "entropic loss",
    "variance": "input-dependent variance loss",
}


class Losses(Folds):
    alpha: Annotated[float, Field(ge=-10, le=10)] | Literal["cv"]
    power: Annotated[float, Field(ge=1, le=10)]


def _terms(settings: Losses, problem: Problem, name: str) -> tuple[LossTerm, LossTerm]:
    """The training and test errors. A likelihood is scored on noisy test targets."""
    if name in ("quadratic", "p_norm"):
        norm: Loss = SQUARED if name == "quadratic" else PNorm(settings.power)
        train, test = (
            LossTerm(t.inputs, t.targets, norm) for t in (problem.training, problem.test)
        )
        return train, test
    centre = predict(problem.teacher, problem.train_inputs).mean(axis=-1, keepdims=True)

    def noisy(inputs: Inputs, stream: str) -> LossTerm:
        noise = problem.noise_spread * problem.block.normal(stream, inputs.points.shape[-2])
        clean = predict(problem.teacher, inputs)
        if name == "entropic":
            return LossTerm(inputs, np.sign(clean - centre + noise), Entropic())
        growth = 1 + 0.75 * inputs.points[..., 0] / REACH
        return LossTerm(inputs, clean + growth * noise, InputDependentVariance())

    return noisy(problem.train_inputs, "uniform noise"), noisy(
        problem.test.inputs, "uniform test noise"
    )


def simulate(settings: Losses, block: Block) -> Iterator[Values]:
    problem = problem_of("uniform", settings, block)
    for name in NAMES:
        training, test = _terms(settings, problem, name)
        start = problem.starts(training.loss.n_networks)
        plain = problem.descent.run(training.alone, start)
        if settings.alpha == "cv":
            folds = shuffled_folds(
                block.generators("uniform shuffles"), settings.n_train, settings.n_folds
            )
            fitted = cross_validated_augmentation(training, test.inputs, folds)
            augmented = fitted.descend(problem.descent, start)
        else:
            objective = augmented_objective(training, test.inputs, settings.alpha, settings.alpha)
            augmented = problem.descent.run(objective, start)
        # A log-likelihood can be negative, so losses are subtracted and not divided.
        change = test.value(augmented) - test.value(plain)
        yield from along(settings.snr, "augmented", "loss_change", change, name)


def claims(settings: Losses, results: Results) -> Iterator[Claim]:
    for panel, name in NAMES.items():
        yield Claim(
            panel,
            "our question on thesis §3.7",
            f"Augmenting lowers the test error under the {name} (median).",
            below(results("augmented", "loss_change", panel), 0, "median"),
        )


def draw(figure: Figure, stored: Stored) -> None:
    label = {"augmented": f"descent on the augmented error, α = {stored.settings['alpha']}"}
    for axes, (panel, name) in zip(grid(figure, 2, 2), NAMES.items(), strict=True):
        plot_points(axes, stored, "loss_change", panel, "median", label)
        reference_line(axes, 0)
        axes.set(xscale="log", xlabel=SNR, ylabel="test loss minus plain descent's")
        axes.set_title(f"{name.capitalize()}: median ± s.e.")


LOSSES = Experiment(
    Losses, draw, simulate, claims, quantity="loss_change", chaotic=True, size=(9, 6.8)
)
