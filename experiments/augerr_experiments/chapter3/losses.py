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
from augerr_experiments.claims import Claim, Results, usually
from augerr_experiments.experiment import Block, Experiment, Values, along
from augerr_experiments.overtraining import plot_shares
from augerr_experiments.plotting.panels import SNR, TITLES, grid, plot_points, reference_line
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


COLLAPSED = 100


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
        before, after = test.value(plain), test.value(augmented)
        overflowed = np.isnan(plain + augmented).any(axis=-1)
        yield from along(settings.snr, name, "share", np.where(overflowed, np.nan, after < before))
        if name == "variance":
            # Where s has collapsed on a training point, the test loss has no meaningful size.
            for series, loss in {"plain": before, "augmented": after}.items():
                yield from along(settings.snr, series, "share", ~(loss < COLLAPSED), "collapse")
        else:
            yield from along(settings.snr, name, "loss_change", after - before)


def claims(settings: Losses, results: Results) -> Iterator[Claim]:
    for series, name in NAMES.items():
        statement = f"Augmenting usually lowers the test error under the {name}."
        yield Claim(
            series, "our question on thesis §3.7", statement, usually(results(series, "share"))
        )


def draw(figure: Figure, stored: Stored) -> None:
    shares, changes, collapses = grid(figure, 1, 3)
    plot_shares(shares, stored, NAMES)
    shares.set_title(f"Runs that augmenting helps, α = {stored.settings['alpha']}")
    plot_points(changes, stored, "loss_change", "", "median", NAMES)
    reference_line(changes, 0)
    changes.set(
        xscale="log", xlabel=SNR, ylabel="test loss minus plain descent's", title=TITLES["median"]
    )
    plot_shares(collapses, stored, {"plain": "plain descent"}, "collapse")
    collapses.set_title(f"Variance loss: test loss over {COLLAPSED}")
    collapses.legend()


LOSSES = Experiment(Losses, draw, simulate, claims, quantity="share", chaotic=True, size=(12, 4.6))
