"""Figures 3.4, 3.8 and 3.11: single runs, and how often runs behave that way."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from augerr._arrays import Array, mean_square
from augerr._network.losses import augmented_term
from augerr._network.model import Inputs, predict
from augerr._observers import History
from augerr_experiments.chapter3.layers import Augmenting
from augerr_experiments.chapter3.output_weights import centre
from augerr_experiments.claims import LOW_SNR, Claim, Results, usually
from augerr_experiments.experiment import Block, Curve, Experiment, Values, along
from augerr_experiments.overtraining import (
    PASS,
    OneRun,
    history_curves,
    overtrains,
    plot_history,
    plot_shares,
    record,
    run_title,
)
from augerr_experiments.plotting.panels import grid, plot_curves
from augerr_experiments.plotting.style import BLUE, look
from augerr_experiments.teachers import REACH, Problem, problem_of

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from augerr_experiments.engine.run_folder import Stored


SETTLED = 0.1
"""Input weights have settled if, after a quarter of the passes, they move by under this share."""


class OneAugmentedRun(OneRun, Augmenting):
    pass


def simulate_weights(settings: OneRun, block: Block) -> Iterator[Values]:
    problem = problem_of("grid", settings, block)
    histories = record(problem, {"inputs": lambda w: w[..., settings.n_hidden + 1 :]})
    path, test_errors = histories["inputs"].values, histories["test_error"].values
    quarter, overtrained = path.shape[-1] // 4, overtrains(test_errors)
    moved = np.sqrt(mean_square(path[..., -1] - path[..., quarter]) / mean_square(path[..., -1]))
    yield from along(settings.snr, "overtrains", "share", overtrained)
    yield from along(settings.snr, "settled", "share", moved < SETTLED, applies=overtrained)
    starts_late = test_errors.argmin(axis=-1) > quarter
    yield from along(settings.snr, "starts_late", "share", starts_late, applies=overtrained)


def weight_curves(settings: OneRun, block: Block) -> Iterator[Curve]:
    histories = record(settings.shown("grid", block), {"weights": np.copy}, looks=100)
    weights = histories.pop("weights")
    yield from history_curves(histories)
    for index, path in enumerate(weights.values[0, 0]):
        layer = "output" if index <= settings.n_hidden else "input"
        yield Curve(f"weight_{index}", weights.passes, path, layer)


def weight_claims(settings: OneRun, results: Results) -> Iterator[Claim]:
    yield Claim(
        "settle",
        "thesis §3.3",
        "In a run that overtrains, the input weights usually settle in the first quarter.",
        usually(results("settled", "share")),
    )
    yield Claim(
        "starts_late",
        "thesis §3.3",
        "Overtraining usually starts after the first quarter of the passes.",
        usually(results("starts_late", "share")),
    )


def draw_weights(figure: Figure, stored: Stored) -> None:
    errors, shares, inputs, outputs = grid(figure, 2, 2)
    plot_history(errors, stored)
    labels = {
        "overtrains": "runs that overtrain",
        "settled": "of those: input weights settle in the first quarter",
        "starts_late": "of those: overtraining starts later",
    }
    plot_shares(shares, stored, labels)
    for axes, layer in ((inputs, "input"), (outputs, "output")):
        for passes, path in stored.lines(layer).values():
            axes.plot(passes, path, color=BLUE, linewidth=0.8)
        axes.set(title=f"{run_title(stored)}: {layer} weights", xlabel=PASS, ylabel="weight")


def _pairs(settings: Augmenting, problem: Problem) -> Iterator[tuple[str, Array, Array]]:
    for around in ("descent", "least_squares"):
        weights = centre(settings, problem, around)
        yield around, weights, settings.augment(problem, weights)


def simulate_functions(settings: OneAugmentedRun, block: Block) -> Iterator[Values]:
    problem = problem_of("grid", settings, block)
    for around, before, after in _pairs(settings, problem):
        looser = problem.training.value(after) > problem.training.value(before)
        closer = problem.test.value(after) < problem.test.value(before)
        yield from along(settings.snr, f"around_{around}", "share", looser & closer)


def function_curves(settings: OneAugmentedRun, block: Block) -> Iterator[Curve]:
    problem, axis = settings.shown("grid", block), np.linspace(-REACH, REACH, 161)
    dense = Inputs(axis[:, None])
    for around, before, after in _pairs(settings, problem):
        yield Curve("data", problem.train_inputs.points[:, 0], problem.targets[0, 0], around)
        for series, weights in {
            "target": problem.teacher,
            around: before,
            "augmented": after,
        }.items():
            yield Curve(series, axis, predict(weights, dense).ravel(), around)


def function_claims(settings: OneAugmentedRun, results: Results) -> Iterator[Claim]:
    for around in ("descent", "least_squares"):
        yield Claim(
            f"around_{around}",
            "thesis figure 3.8",
            f"Around {look(around)['label']}, augmenting usually fits the noise less: a higher "
            "training error and a lower test error.",
            usually(results(f"around_{around}", "share")),
        )


def draw_functions(figure: Figure, stored: Stored) -> None:
    *panels, shares = grid(figure, 1, 3)
    labels = {}
    for axes, around in zip(panels, ("descent", "least_squares"), strict=True):
        plot_curves(axes, stored, around)
        name = look(around)["label"]
        axes.set(title=f"{run_title(stored)}: {name}", xlabel="input x", ylabel="output")
        labels[f"around_{around}"] = f"fits the noise less than {name}"
    plot_shares(shares, stored, labels)


def _snapshots(
    settings: Augmenting, problem: Problem, looks: int
) -> tuple[Array, dict[str, Array]]:
    """The passes, and each solution at them with the pass as a first axis."""
    history = History(np.copy, max(1, settings.passes // looks))
    problem.train(history)
    weights = np.moveaxis(history.values, -1, 0)[1:]
    return history.passes[1:], {"descent": weights, "augmented": settings.augment(problem, weights)}


def simulate_passes(settings: OneAugmentedRun, block: Block) -> Iterator[Values]:
    problem = problem_of("grid", settings, block)
    _, solutions = _snapshots(settings, problem, looks=10)
    errors, term = problem.errors(solutions), augmented_term(problem.training, problem.test.inputs)
    better = (errors["augmented"] < errors["descent"])[-9:]
    yield from along(settings.snr, "stays_better", "share", better.sum(axis=0) >= len(better) - 1)
    descent, augmented = (abs(term.value(weights[-1])) for weights in solutions.values())
    yield from along(settings.snr, "smaller_term", "share", augmented < descent)


def pass_curves(settings: OneAugmentedRun, block: Block) -> Iterator[Curve]:
    problem = settings.shown("grid", block)
    passes, solutions = _snapshots(settings, problem, looks=100)
    term = augmented_term(problem.training, problem.test.inputs)
    for series, weights in solutions.items():
        yield Curve(series, passes, problem.test.value(weights).ravel())
        yield Curve(series, passes, term.value(weights).ravel(), "term")


def pass_claims(settings: OneAugmentedRun, results: Results) -> Iterator[Claim]:
    yield Claim(
        "stays_better",
        "thesis §3.5.2",
        "At small SNR the augmented solution usually stays better after the first passes.",
        usually(results("stays_better", "share").between(high=LOW_SNR)),
    )
    yield Claim(
        "smaller_term",
        "thesis §3.5.2",
        "The augmented term usually ends smaller in size for the augmented solution.",
        usually(results("smaller_term", "share")),
    )


def draw_passes(figure: Figure, stored: Stored) -> None:
    errors, terms, shares = grid(figure, 1, 3)
    plot_history(errors, stored)
    errors.set_ylabel("test error")
    plot_history(terms, stored, "term")
    terms.set_ylabel("augmented term at α1 = α2 = 1")
    labels = {
        "stays_better": "better at 8 of the last 9 looks",
        "smaller_term": "smaller term at the end",
    }
    plot_shares(shares, stored, labels)


FIG3_4 = Experiment(
    OneRun,
    draw_weights,
    simulate_weights,
    weight_claims,
    weight_curves,
    quantity="share",
    chaotic=True,
    size=(9.5, 7.5),
)
FIG3_8 = Experiment(
    OneAugmentedRun,
    draw_functions,
    simulate_functions,
    function_claims,
    function_curves,
    quantity="share",
    chaotic=True,
    size=(12, 4.8),
)
FIG3_11 = Experiment(
    OneAugmentedRun,
    draw_passes,
    simulate_passes,
    pass_claims,
    pass_curves,
    quantity="share",
    chaotic=True,
    size=(12, 4.4),
)
