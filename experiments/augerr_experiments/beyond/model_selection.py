"""How well the lecture's rules, and the augmented error, choose a model's size."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated

import numpy as np
from pydantic import Field

from augerr import _model_selection as rules
from augerr._arrays import Array, pick
from augerr._descent import Descent
from augerr._linear.spectrum import least_squares
from augerr._network.losses import LossTerm
from augerr._network.model import Inputs, weight_count
from augerr_experiments.claims import Claim, Results, below
from augerr_experiments.experiment import Block, Experiment, Values
from augerr_experiments.lecture.sinusoid import DENSE, NOISE, ORDERS, distance, noisy, powers, truth
from augerr_experiments.plotting.panels import ROWS, grid, plot_points, reference_line
from augerr_experiments.plotting.style import look
from augerr_experiments.settings import Axis, Count, Passes, Repeated, TestRows, Whole

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from augerr_experiments.engine.run_folder import Stored


LABELS = {
    "hold_out": "hold-out",
    "k_fold": "5-fold",
    "leave_one_out": "leave-one-out",
    "aic": "AIC",
    "bic": "BIC",
    "evidence": "Bayesian evidence",
    "augmented_estimate": "augmented error (2.3)",
}
RULES: dict[str, Callable[[Array, Array, Array], Array]] = {
    "hold_out": lambda features, targets, _: rules.hold_out(features, targets),
    "k_fold": lambda features, targets, _: rules.k_fold(features, targets),
    "leave_one_out": lambda features, targets, _: rules.leave_one_out(features, targets),
    "aic": lambda features, targets, _: rules.aic(features, targets),
    "bic": lambda features, targets, _: rules.bic(features, targets),
    "evidence": lambda features, targets, _: rules.evidence(features, targets),
    "augmented_estimate": rules.augmented_estimate,
}
VALIDATING = ("hold_out", "k_fold", "leave_one_out")
HIDDEN_UNITS = (1, 2, 4, 8)
NETWORK_ROWS = {"train": 20, "validation": 10}


class Selection(Repeated):
    n_train: Axis[Annotated[Whole, Field(ge=12, le=5000)]]
    n_test: TestRows
    passes: Passes
    n_restarts: Count

    @property
    def block_size(self) -> int:
        return 100


def _polynomials(settings: Selection, block: Block, n_train: int) -> Iterator[Values]:
    inputs = block.uniform("sinusoid train inputs", n_train)
    targets = noisy(block, "train", inputs)
    test_inputs = block.uniform("sinusoid test inputs", settings.n_test)
    features, unlabeled = powers(inputs, ORDERS[-1]), powers(test_inputs, ORDERS[-1])
    models = [(features[..., : order + 1], unlabeled[..., : order + 1]) for order in ORDERS]
    errors = np.stack([distance(least_squares(own, targets)) ** 2 for own, _ in models], axis=-1)
    errors += NOISE**2
    for name, rule in RULES.items():
        scores = [rule(own, targets, test) for own, test in models]
        chosen = np.argmin(scores, axis=0)
        yield Values(name, "order_distance", n_train, abs(chosen - errors.argmin(axis=-1)))
        yield Values(name, "error_ratio", n_train, pick(errors, chosen) / errors.min(axis=-1))
        if name in VALIDATING:
            yield Values(
                name, "validation_over_test", n_train, np.min(scores, axis=0) / pick(errors, chosen)
            )


def _networks(settings: Selection, block: Block) -> Iterator[Values]:
    def term(inputs: Array, targets: Array) -> LossTerm:
        return LossTerm(Inputs(np.sqrt(12) * (inputs[..., None] - 0.5)), targets)

    terms = {}
    for name, rows in NETWORK_ROWS.items():
        inputs = block.uniform(f"sinusoid {name} inputs", rows)
        terms[name] = term(inputs, noisy(block, name, inputs))
    test = term(DENSE, truth(DENSE))
    winners = []
    for units in HIDDEN_UNITS:
        starts = block.normal(
            f"sinusoid starts {units}", settings.n_restarts, weight_count(1, units)
        )
        weights = Descent(settings.passes, undo_bad_steps=True).run(
            terms["train"].alone, starts.swapaxes(0, 1)
        )
        validation, error = terms["validation"].value(weights).T, test.value(weights).T + NOISE**2
        winners.append((validation.min(axis=-1), pick(error, validation.argmin(axis=-1))))
        yield Values("first_start", "test_error", units, error[:, 0], "network")
        yield Values("best_start", "test_error", units, winners[-1][1], "network")
        yield Values("best_start", "validation_error", units, winners[-1][0], "network")
    validation, error = np.moveaxis(np.array(winners), 0, -1)
    chosen = validation.argmin(axis=-1)
    for index, units in enumerate(HIDDEN_UNITS):
        yield Values("chosen", "share", units, chosen == index, "network")
    optimism = pick(validation / error, chosen)
    yield Values("chosen", "validation_over_test", NETWORK_ROWS["train"], optimism, "network")


def simulate(settings: Selection, block: Block) -> Iterator[Values]:
    for n_train in settings.n_train:
        yield from _polynomials(settings, block, n_train)
    yield from _networks(settings, block)


def claims(settings: Selection, results: Results) -> Iterator[Claim]:
    source = "lecture, validation"
    yield Claim(
        "optimistic",
        source,
        "The winner's validation error understates its test error (median).",
        [
            p
            for name in (*VALIDATING, "chosen")
            for p in below(results(name, "validation_over_test"), 1, "median")
        ],
    )
    gap = results("best_start", "test_error") - results("first_start", "test_error")
    yield Claim(
        "restarts_help",
        source,
        "Choosing among restarts on a validation set lowers a network's test error.",
        below(replace(gap, x_name="n_hidden"), 0),
    )
    yield Claim(
        "more_data",
        "our question",
        "Every rule comes closer to the best order's test error as N grows (median).",
        [p for name in LABELS for p in below(results(name).steps(ends_only=True), 0, "median")],
    )
    yield Claim(
        "augmented_competes",
        "our question",
        "The augmented error lands closer to the best order than leave-one-out does.",
        below(
            results("augmented_estimate", "order_distance"),
            results("leave_one_out", "order_distance"),
        ),
    )


def draw(figure: Figure, stored: Stored) -> None:
    orders, costs, optimism, network = grid(figure, 2, 2)
    plot_points(orders, stored, "order_distance", labels=LABELS)
    orders.set(
        title="Distance from the best order: mean ± s.e.", ylabel="|chosen order − best order|"
    )
    costs.set_yscale("log")
    plot_points(costs, stored, "error_ratio", "", "median", LABELS)
    costs.set(title="The cost: median ± s.e.", ylabel="test error / the best order's")
    plot_points(optimism, stored, "validation_over_test", "", "median", LABELS)
    optimism.set(
        title="The winner's optimism: median ± s.e.", ylabel="validation error / test error"
    )
    for axes in (orders, costs, optimism):
        axes.set(xscale="log", xlabel=ROWS)
        if axes is not orders:
            reference_line(axes)
    labels = {"first_start": "test, one start", "best_start": "test, best of the restarts"}
    plot_points(network, stored, "test_error", "network", "median", labels)
    rows = stored.points("validation_error", "network")["best_start"]
    network.errorbar(
        rows.x,
        rows["median"],
        rows.median_se,
        capsize=2,
        **look("v", 2, "validation, best of the restarts"),
    )
    network.legend(loc="upper right")
    shares = stored.points("share", "network")["chosen"]
    network.set(
        xscale="log",
        xlabel="hidden units, and how often each is chosen",
        ylabel="mean squared error",
    )
    network.set_xticks(
        shares.x, [f"{x:g}\n{share:.0%}" for x, share in zip(shares.x, shares["mean"], strict=True)]
    )
    network.set_title("Choosing a network: median ± s.e.")


MODEL_SELECTION = Experiment(
    Selection,
    draw,
    simulate,
    claims,
    x="n_train",
    quantity="order_distance",
    chaotic=True,
    size=(10, 8),
)
