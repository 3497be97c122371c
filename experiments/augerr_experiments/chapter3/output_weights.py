"""Figures 3.5 to 3.7, 3.9, 3.10 and 3.12: augmenting the output weights of a trained network."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from augerr._arrays import Array
from augerr_experiments.chapter3.layers import (
    BOTH,
    Augmenting,
    Folds,
    RankCut,
    twice,
    wins_only_in_noise,
)
from augerr_experiments.claims import HIGH_SNR, LOW_SNR, Claim, Results, above, below, same
from augerr_experiments.experiment import Block, Experiment, Values, along, ratios
from augerr_experiments.plotting.panels import TITLES, grid, plot_ratios, ratio_drawing
from augerr_experiments.plotting.style import look
from augerr_experiments.teachers import Problem, problem_of

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from augerr_experiments.engine.run_folder import Stored


ROUNDS = 3


def centre(settings: RankCut, problem: Problem, around: str) -> Array:
    """The solution to augment around: the descent's, or its least squares output weights."""
    trained = problem.trained
    return (
        trained if around == "descent" else settings.layer(problem, trained).least_squares(trained)
    )


def augmented_around(around: str, source: str, name: str) -> Experiment[Augmenting]:
    def simulate(settings: Augmenting, block: Block) -> Iterator[Values]:
        problem = problem_of("grid", settings, block)
        weights = centre(settings, problem, around)
        solutions = {
            around: weights,
            "augmented": settings.augment(problem, weights),
            "shrinkage_only": settings.augment(problem, weights, sees_test=False),
        }
        return ratios(settings.snr, problem.errors(solutions), around)

    def claims(settings: Augmenting, results: Results) -> Iterator[Claim]:
        augmented = results("augmented")
        statement = f"Augmenting around {name} lowers the test error at every SNR"
        yield from twice("better", source, statement, partial(below, augmented, 1))
        yield Claim(
            "test_inputs_add",
            "our control",
            "The test inputs add to what shrinkage alone achieves (median).",
            below(augmented, results("shrinkage_only"), "median"),
        )

    return Experiment(
        Augmenting, ratio_drawing(name, BOTH), simulate, claims, chaotic=True, size=(9, 4.6)
    )


def simulate_least_squares(settings: RankCut, block: Block) -> Iterator[Values]:
    problem = problem_of("grid", settings, block)
    refitted = centre(settings, problem, "least_squares")
    for series, term in {"training_error": problem.training, "test_error": problem.test}.items():
        ratio = term.value(problem.trained) / term.value(refitted)
        yield from along(settings.snr, series, "error_ratio", ratio)


def least_squares_claims(settings: RankCut, results: Results) -> Iterator[Claim]:
    source = "thesis §3.3.2"
    yield Claim(
        "training_error_falls",
        source,
        "Least squares output weights lower the training error (median).",
        above(results("training_error"), 1, "median"),
    )
    statement = "Least squares output weights raise the test error at every SNR"
    yield from twice(
        "test_error_rises", source, statement, partial(below, results("test_error"), 1)
    )


def draw_least_squares(figure: Figure, stored: Stored) -> None:
    ratio_drawing("", BOTH)(figure, stored)
    for axes in figure.axes:
        axes.set_ylabel("error of gradient descent / that of least squares")


class Validating(Augmenting, Folds):
    pass


def simulate_validation(settings: Validating, block: Block) -> Iterator[Values]:
    problem = problem_of("grid", settings, block)
    trained = problem.trained
    layer = settings.layer(problem, trained)
    folds = {
        "augmented_loo": np.arange(settings.n_train),
        "augmented_k_fold": block.orders("grid folds", settings.n_train) % settings.n_folds,
    }
    solutions = {"descent": trained, "augmented": settings.augment(problem, trained)}
    for series, labels in folds.items():
        chosen = layer.by_cross_validation(trained, labels, settings.search, settings.search_passes)
        solutions[series] = chosen.weights
    return ratios(settings.snr, problem.errors(solutions), "descent")


def validation_claims(settings: Validating, results: Results) -> Iterator[Claim]:
    for series, name in {"augmented_loo": "leave-one-out", "augmented_k_fold": "k-fold"}.items():
        yield from twice(
            f"beats_{series}",
            "thesis §3.4",
            f"Substitution beats {name} cross validation at every SNR",
            partial(below, results("augmented"), results(series)),
        )


def simulate_rounds(settings: Augmenting, block: Block) -> Iterator[Values]:
    problem = problem_of("grid", settings, block)
    layer = settings.layer(problem, problem.trained)
    for around in ("descent", "least_squares"):
        weights = centre(settings, problem, around)
        solutions = {around: weights}
        for number in range(1, ROUNDS + 1):
            weights = solutions[f"round_{number}"] = layer.by_substitution(
                weights, settings.search, settings.search_passes
            ).weights
        yield from ratios(settings.snr, problem.errors(solutions), around, around)


def rounds_claims(settings: Augmenting, results: Results) -> Iterator[Claim]:
    source, first, last = "thesis §3.5.1", results("round_1"), results(f"round_{ROUNDS}")
    helps = partial(below, last.between(high=LOW_SNR), first)
    yield from twice("helps_low", source, "Augmenting again helps at small SNR", helps)
    hurts = partial(below, first.between(HIGH_SNR), last)
    yield from twice("hurts_high", source, "Augmenting again hurts at large SNR", hurts)


def draw_rounds(figure: Figure, stored: Stored) -> None:
    cells = [(panel, statistic) for panel in stored.panels for statistic in BOTH]
    for axes, (panel, statistic) in zip(grid(figure, 2, 2), cells, strict=True):
        name = look(panel)["label"]
        plot_ratios(axes, stored, name, panel, statistic)
        axes.set_title(f"Around {name}: {TITLES[statistic]}")


def simulate_stopping(settings: Augmenting, block: Block) -> Iterator[Values]:
    problem = problem_of("grid", settings, block)
    solutions = {
        "descent": problem.trained,
        "early_stopping": problem.validated,
        "augmented": settings.augment(problem, problem.validated),
    }
    return ratios(settings.snr, problem.errors(solutions), "descent")


def stopping_claims(settings: Augmenting, results: Results) -> Iterator[Claim]:
    source, stopped = "thesis §3.5.3", results("early_stopping")
    yield from wins_only_in_noise(
        stopped,
        source,
        "Early stopping beats plain descent",
        "Early stopping loses to plain descent",
    )
    alike = partial(same, results("augmented"), stopped)
    yield from twice(
        "alike", source, "Augmenting the early stopping solution changes little", alike
    )


_over_descent = ratio_drawing("gradient descent", BOTH)
_around_stopping = ratio_drawing(
    "gradient descent", BOTH, {"augmented": "augmented around early stopping"}
)

FIG3_5 = augmented_around("least_squares", "thesis §3.3.1", "least squares")
FIG3_6 = Experiment(
    RankCut,
    draw_least_squares,
    simulate_least_squares,
    least_squares_claims,
    chaotic=True,
    size=(9, 4.6),
)
FIG3_7 = augmented_around("descent", "thesis §3.3.2", "gradient descent")
FIG3_9 = Experiment(
    Validating, _over_descent, simulate_validation, validation_claims, chaotic=True, size=(9, 4.6)
)
FIG3_10 = Experiment(
    Augmenting, draw_rounds, simulate_rounds, rounds_claims, chaotic=True, size=(9, 7.5)
)
FIG3_12 = Experiment(
    Augmenting, _around_stopping, simulate_stopping, stopping_claims, chaotic=True, size=(9, 4.6)
)
