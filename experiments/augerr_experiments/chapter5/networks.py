"""Figures 5.5 and 5.6: networks that share a training error, chosen with and without a hint."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from augerr._arrays import Array, mean_square
from augerr._descent import Descent
from augerr._hints import Evenness, hint_term
from augerr._level_sets import mean_error, network_level_steps
from augerr._network.model import Inputs, predict
from augerr._network.objective import Evaluation
from augerr._observers import Least
from augerr_experiments.chapter5.levels import Levels, draw_levels
from augerr_experiments.claims import Claim, Results, above, below, usually
from augerr_experiments.experiment import Block, Curve, Experiment, Values, along
from augerr_experiments.settings import Count, Passes
from augerr_experiments.teachers import NetworkRows, Problem

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from augerr_experiments.engine.run_folder import Stored


LABELS = {
    "uniform": "all models equally likely",
    "hint_weighted": "weighted by exp(−evenness error)",
}
_MODELS_AT_ONCE = 200


class NetworkLevels(Levels):
    n_train: NetworkRows
    n_test: NetworkRows
    n_hidden: Count
    passes: Passes
    undo_bad_steps: bool

    @property
    def block_size(self) -> int:
        return max(1, min(25, 250_000 // (self.n_models * self.n_hidden)))


class Sampled(NamedTuple):
    training_error: Array
    least: Array
    errors: dict[str, Array]
    dropped: Array


def sample(settings: NetworkLevels, block: Block) -> Sampled:
    sizes = settings.n_train, settings.n_test, settings.n_hidden
    problem = Problem(
        "even", block, (settings.snr,), *sizes, Descent(settings.passes, settings.undo_bad_steps)
    )
    problem.train(best := Least())
    training_error = problem.training.value(best.weights)
    directions = block.normal("even directions", settings.n_models, best.weights.shape[-1])
    excess = training_error[..., None] * np.array(settings.excess)
    (steps,) = network_level_steps(problem.training.alone, best.weights, excess, directions)
    test_errors, hint_errors = np.empty((2, *steps.shape))
    for rep in range(len(block.reps)):
        test, wanted = (
            Inputs(problem.test.inputs.points[rep]),
            np.asarray(problem.test.targets)[rep],
        )
        evenness = hint_term(Evenness(), Inputs(problem.train_inputs.points[rep]))
        for level in range(len(settings.excess)):
            for start in range(0, settings.n_models, _MODELS_AT_ONCE):
                some = slice(start, start + _MODELS_AT_ONCE)
                models = (
                    best.weights[0, rep] + steps[rep, level, some, None] * directions[rep, some]
                )
                test_errors[rep, level, some] = mean_square(predict(models, test) - wanted)
                hint_errors[rep, level, some] = evenness(Evaluation(models)).mean
    errors = {
        "uniform": mean_error(test_errors),
        "hint_weighted": mean_error(test_errors, hint_errors),
    }
    dropped = np.isnan(steps[:, 0]).mean(axis=-1)
    return Sampled(training_error[0], problem.test.value(best.weights)[0], errors, dropped)


def simulate(settings: NetworkLevels, block: Block) -> Iterator[Values]:
    sampled = sample(settings, block)
    for series, error in sampled.errors.items():
        yield from along(settings.excess, series, "error_ratio", error.T / sampled.least)
        yield Values(series, "share", settings.excess[-1], error.min(axis=-1) < sampled.least)
    yield Values("uniform", "directions_dropped", settings.excess[-1], sampled.dropped)


def curves(settings: NetworkLevels, block: Block) -> Iterator[Curve]:
    return settings.curves(*sample(settings, block.only(settings.run))[:3])


def _rises(results: Results) -> Claim:
    return Claim(
        "rises",
        "thesis §5.4.2",
        "With all models equally likely, the mean test error rises with δ (median).",
        above(results("uniform").steps(), 0, "median"),
    )


def noisy_claims(settings: NetworkLevels, results: Results) -> Iterator[Claim]:
    yield _rises(results)
    statement = "With much noise, weighting by the hint usually makes the mean test error dip."
    yield Claim(
        "hint_dips", "thesis figure 5.5", statement, usually(results("hint_weighted", "share"))
    )
    # A slight dip can be chance, so count the dips without the hint too.
    yield Claim(
        "dips_more",
        "our control",
        "The mean test error dips for more targets with the hint than without it.",
        below(results("uniform", "share"), results("hint_weighted", "share")),
    )


def clean_claims(settings: NetworkLevels, results: Results) -> Iterator[Claim]:
    yield _rises(results)
    statement = "With little noise, weighting by the hint usually gives no dip."
    yield Claim(
        "no_dip",
        "thesis figure 5.6",
        statement,
        below(results("hint_weighted", "share"), 0.5, "share"),
    )


def draw(figure: Figure, stored: Stored) -> None:
    draw_levels("test error", "median", LABELS)(figure, stored)
    dips = {series: rows["mean"].iloc[0] for series, rows in stored.points("share").items()}
    dropped = stored.points("directions_dropped")["uniform"]["mean"].iloc[0]
    note = (
        f"dips for {dips['hint_weighted']:.0%} with the hint and {dips['uniform']:.0%} without\n"
        f"{dropped:.2%} of directions dropped"
    )
    figure.axes[1].set_title(f"{figure.axes[1].get_title()}\n{note}")


FIG5_5 = Experiment(
    NetworkLevels, draw, simulate, noisy_claims, curves, x="excess", chaotic=True, size=(9.5, 4.8)
)
FIG5_6 = replace(FIG5_5, claims=clean_claims)
