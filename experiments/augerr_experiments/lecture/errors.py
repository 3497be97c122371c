"""Lecture figures 7, 12 and 13: training and test error over a model's complexity."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Annotated

import numpy as np
from pydantic import Field

from augerr._arrays import Array
from augerr_experiments.claims import Claim, Results, above, below
from augerr_experiments.experiment import Block, Experiment, Values, along
from augerr_experiments.lecture.fits import SOURCE
from augerr_experiments.lecture.sinusoid import INPUTS, ORDERS, TARGETS, fit, noisy, rms
from augerr_experiments.plotting.panels import plot_points
from augerr_experiments.settings import Repeated, TestRows, Whole

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from augerr_experiments.engine.run_folder import Stored


NEAR = 1.1
"""An error within a tenth of the least counts as small, or close to the minimum."""
LN_LAMBDAS = np.arange(-40.0, 1.0)


class TestSets(Repeated):
    n_test: TestRows


class DataSets(TestSets):
    n_train: Annotated[Whole, Field(ge=10, le=5000)]


def _errors(
    settings: TestSets, block: Block, xs: Array, fits: list[Array], inputs: Array, targets: Array
) -> Iterator[Values]:
    test_inputs = block.uniform("sinusoid test inputs", settings.n_test)
    test_targets = noisy(block, "test", test_inputs)
    test = np.array([rms(weights, test_inputs, test_targets) for weights in fits])
    train = np.array(
        [rms(weights, inputs, targets) + np.zeros(len(block.reps)) for weights in fits]
    )
    yield from along(xs, "training_error", "rms", train)
    yield from along(xs, "test_error", "rms", test)
    yield from along(xs, "test_error", "over_least", test / test.min(axis=0))


def simulate_orders(settings: TestSets, block: Block) -> Iterator[Values]:
    fits = [fit(INPUTS, TARGETS, order) for order in ORDERS]
    return _errors(settings, block, np.array(ORDERS), fits, INPUTS, TARGETS)


def order_claims(settings: TestSets, results: Results) -> Iterator[Claim]:
    excess = results("test_error", "over_least")
    yield Claim(
        "middle_good",
        SOURCE,
        "Orders 3 to 8 have a test error within a tenth of the least.",
        below(excess.between(3, 8), NEAR),
    )
    yield Claim(
        "ends_bad",
        SOURCE,
        "Orders 0 to 2 and 9 have a larger test error.",
        above(excess.at(0, 1, 2, 9), NEAR),
    )


def simulate_penalties(settings: TestSets, block: Block) -> Iterator[Values]:
    fits = [fit(INPUTS, TARGETS, 9, penalty) for penalty in np.exp(LN_LAMBDAS)]
    return _errors(settings, block, LN_LAMBDAS, fits, INPUTS, TARGETS)


def penalty_claims(settings: TestSets, results: Results) -> Iterator[Claim]:
    excess = results("test_error", "over_least")
    for name, source, (low, high) in (
        ("printed_range", "lecture figure 12", (-35, -25)),
        ("corrected_range", "our erratum", (-25, -10)),
    ):
        statement = f"The test error is within a tenth of its least for {low} < ln λ < {high}."
        yield Claim(name, source, statement, below(excess.between(low + 1, high - 1), NEAR))


def simulate_complexity(settings: DataSets, block: Block) -> Iterator[Values]:
    inputs = np.linspace(0, 1, settings.n_train)
    targets = noisy(block, "train", inputs)
    fits = [fit(inputs, targets, order) for order in ORDERS]
    return _errors(settings, block, np.array(ORDERS), fits, inputs, targets)


def complexity_claims(settings: DataSets, results: Results) -> Iterator[Claim]:
    source, test = "lecture figure 13", results("test_error", "rms")
    yield Claim(
        "training_falls",
        source,
        "The training error falls with every rise in complexity.",
        below(results("training_error", "rms").steps(), 0),
    )
    yield Claim(
        "test_turns",
        source,
        "The test error falls from order 0 to 3, and rises again from 3 to 9.",
        below(test.at(0, 3).steps(), 0) + above(test.at(3, 9).steps(), 0),
    )


def drawing(xlabel: str) -> Callable[[Figure, Stored], None]:
    def draw(figure: Figure, stored: Stored) -> None:
        axes = figure.subplots()
        plot_points(axes, stored, "rms")
        axes.set(xlabel=xlabel, ylabel="root-mean-square error ± s.e.", ylim=(-0.02, None))

    return draw


LECTURE7 = Experiment(
    TestSets,
    drawing("polynomial order M"),
    simulate_orders,
    order_claims,
    x="order",
    quantity="rms",
)
LECTURE12 = Experiment(
    TestSets, drawing("ln λ"), simulate_penalties, penalty_claims, x="ln_lambda", quantity="rms"
)
LECTURE13 = Experiment(
    DataSets,
    drawing("model complexity: polynomial order M"),
    simulate_complexity,
    complexity_claims,
    x="order",
    quantity="rms",
)
