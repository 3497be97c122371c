"""Figures 4.1 to 4.3, and the descents that §4.2 and §4.3 report in prose: the evenness hint."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache, partial
from typing import TYPE_CHECKING

import numpy as np

from augerr._arrays import Array
from augerr._hints import Evenness, hint_term
from augerr._network.fold_descent import FittedTerm, FoldObjective, shuffled_folds
from augerr._network.hint_estimate import hint_estimate
from augerr._network.model import Inputs
from augerr._network.objective import Evaluation, WeightedSum
from augerr._observers import FirstBelow, Least, Score
from augerr_experiments.chapter3.layers import Folds, twice
from augerr_experiments.claims import Claim, Results, below, no_worse, same, usually
from augerr_experiments.experiment import Block, Experiment, Values, along, ratios
from augerr_experiments.overtraining import Following, OneRun, plot_shares
from augerr_experiments.plotting.panels import grid, plot_ratios, ratio_drawing
from augerr_experiments.teachers import Networks, Problem, problem_of

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from augerr_experiments.engine.run_folder import Stored


PLACES = ("train", "test", "random", "train_and_test")
STUCK = 2.0
"""The thesis's filter: a run is stuck if its training error is this many times plain descent's."""
ROBUST = ("mean", "trimmed_mean")


def inputs_on(problem: Problem, place: str) -> Inputs:
    if place == "train_and_test":
        both = [problem.train_inputs.points, problem.test.inputs.points]
        return Inputs(np.concatenate(both, axis=-2))
    return problem.train_inputs if place == "train" else problem.draw_inputs(place, problem.n_test)


def estimate(problem: Problem, place: str, mean_term: bool = False) -> WeightedSum:
    evenness = hint_term(Evenness(), inputs_on(problem, place))
    return hint_estimate(problem.training, [evenness], mean_term)


def estimates(problem: Problem) -> dict[str, Score]:
    return {f"hint_on_{place}": estimate(problem, place).value for place in PLACES[:3]}


def following_claims(settings: OneRun, results: Results) -> Iterator[Claim]:
    yield Claim(
        "follows",
        "thesis figure 4.1",
        "When a network overtrains, the hint estimate usually rises with the test error.",
        [point for place in PLACES[:3] for point in usually(results(f"hint_on_{place}", "share"))],
    )


class Stopping(Networks):
    mean_term: bool


def simulate_stopping(settings: Stopping, block: Block) -> Iterator[Values]:
    problem = problem_of("even", settings, block)
    scores = [estimate(problem, place, settings.mean_term) for place in PLACES[:3]]
    stops = {series: Least() for series in ("descent", *(f"hint_on_{place}" for place in PLACES))}
    train_share = settings.n_train / (settings.n_train + settings.n_test)

    def watch(index: int, weights: Array, training_error: Array) -> None:
        evaluation = Evaluation(weights)
        on_train, on_test, on_random = (score.total(evaluation) for score in scores)
        # The estimate is linear in E1, so that on both sets needs no forward pass of its own.
        on_both = train_share * on_train + (1 - train_share) * on_test
        values = training_error, on_train, on_test, on_random, on_both
        for stop, value in zip(stops.values(), values, strict=True):
            stop(index, weights, value)

    problem.train(watch)
    errors = problem.errors({series: stop.weights for series, stop in stops.items()})
    return ratios(settings.snr, errors, "descent")


def stopping_claims(settings: Stopping, results: Results) -> Iterator[Claim]:
    on_train, *others = stopped = [results(f"hint_on_{place}") for place in PLACES]
    yield from twice(
        "better",
        "thesis §4.2",
        "Stopping on the hint estimate beats the least training error at every SNR",
        lambda statistic: [point for one in stopped for point in below(one, 1, statistic)],
        "trimmed mean",
    )
    yield Claim(
        "inputs_alike",
        "thesis §4.2",
        "It matters little on which inputs the hint is evaluated.",
        [point for other in others for point in same(other, on_train)],
    )


@lru_cache(maxsize=24)
def fitted_hint(problem: Problem, place: str, n_folds: int) -> Array:
    """§4.3: descent with γ fitted to the folds."""
    folds = shuffled_folds(problem.block.generators("even shuffles"), problem.n_train, n_folds)
    term = FittedTerm(hint_term(Evenness(), inputs_on(problem, place)), on_train=True)
    objective = FoldObjective(problem.training.alone, [term], folds, hints=True)
    return objective.descend(problem.descent, problem.starts())


@lru_cache(maxsize=24)
def plain_and_stopped(problem: Problem) -> tuple[Array, Array]:
    """The last pass of plain descent, and figure 4.2's solution for `hint_on_train`."""
    stop = Least(estimate(problem, "train").value)
    return problem.train(stop), stop.weights


def is_stuck(problem: Problem, weights: Array, plain: Array) -> Array:
    return ~(problem.training.value(weights) < STUCK * problem.training.value(plain))


def simulate_fitted(settings: Folds, block: Block) -> Iterator[Values]:
    problem = problem_of("even", settings, block)
    plain, stopped = plain_and_stopped(problem)
    fitted = fitted_hint(problem, "train", settings.n_folds)
    errors = problem.errors({"descent": plain, "all_runs": fitted, "hint_on_train": stopped})
    yield from ratios(settings.snr, errors, "descent")
    kept, ratio = ~is_stuck(problem, fitted, plain), errors["all_runs"] / errors["descent"]
    yield from along(settings.snr, "filtered", "error_ratio", ratio, applies=kept)
    yield from along(settings.snr, "filtered", "share", kept)


def fitted_claims(settings: Folds, results: Results) -> Iterator[Claim]:
    source, subject = "thesis §4.3", "Descent on the hint objective beats plain descent"
    for series, runs in {
        "filtered": "in the runs that the thesis keeps",
        "all_runs": "over all runs",
    }.items():
        yield from twice(
            series, source, f"{subject} {runs}", partial(below, results(series), 1), "trimmed mean"
        )
    yield from twice(
        "stopping_better",
        source,
        "Stopping on the hint estimate (figure 4.2) beats descent on the hint objective",
        partial(below, results("hint_on_train"), results("all_runs")),
        "trimmed mean",
    )


def draw_fitted(figure: Figure, stored: Stored) -> None:
    labels = {
        "all_runs": "hint objective, all runs",
        "filtered": "hint objective, runs that the thesis's filter keeps",
        "hint_on_train": "stopping on the hint estimate (fig4_2)",
    }
    *panels, shares = grid(figure, 1, 3)
    for axes, statistic in zip(panels, ROBUST, strict=True):
        plot_ratios(axes, stored, "gradient descent", "", statistic, labels)
    plot_shares(shares, stored, labels)
    shares.set_title("Runs that the filter keeps")


def simulate_descents(settings: Folds, block: Block) -> Iterator[Values]:
    problem = problem_of("even", settings, block)
    plain, stopped = plain_and_stopped(problem)
    objective, first_stage = (
        estimate(problem, "train"),
        FirstBelow(problem.training.value(problem.validated)),
    )
    problem.train(first_stage)
    solutions = {
        "descent": plain,
        "hint_on_train": stopped,
        "direct": problem.descent.run(objective, problem.starts()),
        "two_stage": problem.descent.run(objective, first_stage.weights),
        "all_runs": fitted_hint(problem, "train", settings.n_folds),
        "hint_on_train_and_test": fitted_hint(problem, "train_and_test", settings.n_folds),
    }
    yield from ratios(settings.snr, problem.errors(solutions), "descent")
    yield from along(settings.snr, "direct", "share", is_stuck(problem, solutions["direct"], plain))


def descent_claims(settings: Folds, results: Results) -> Iterator[Claim]:
    yield Claim(
        "direct_sticks",
        "thesis §4.2",
        "At SNR 1, direct descent on the estimate usually gets stuck.",
        usually(results("direct", "share").at(1)),
    )
    yield Claim(
        "two_stage_alike",
        "thesis §4.2",
        "Two-stage descent on the estimate does as well as stopping on it (median).",
        no_worse(results("two_stage"), results("hint_on_train"), "median"),
    )
    yield Claim(
        "test_inputs_hurt",
        "thesis §4.3",
        "Enforcing the hint on the test inputs too raises the test error (trimmed mean).",
        below(results("all_runs"), results("hint_on_train_and_test"), "trimmed mean"),
    )


_ESTIMATE_LABELS = {f"hint_on_{place}": f"estimate, hint on {place} inputs" for place in PLACES[:3]}
_DESCENT_LABELS = {
    "hint_on_train": "stopping on the estimate (fig4_2)",
    "direct": "direct descent on the estimate",
    "two_stage": "two-stage descent on the estimate",
    "all_runs": "hint objective on training inputs (fig4_3)",
    "hint_on_train_and_test": "hint objective on training and test inputs",
}

FIG4_1 = Following("even", estimates, _ESTIMATE_LABELS).experiment(following_claims)
FIG4_2 = Experiment(
    Stopping,
    ratio_drawing("the least training error", ROBUST),
    simulate_stopping,
    stopping_claims,
    chaotic=True,
    size=(9, 4.8),
)
FIG4_3 = Experiment(
    Folds, draw_fitted, simulate_fitted, fitted_claims, chaotic=True, size=(12, 4.8)
)
HINT_DESCENT = Experiment(
    Folds,
    ratio_drawing("gradient descent", ROBUST, _DESCENT_LABELS),
    simulate_descents,
    descent_claims,
    chaotic=True,
    size=(9.5, 5.2),
)
