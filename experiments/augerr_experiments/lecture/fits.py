"""Lecture figures 1 to 6 and 8 to 11: polynomial fits to the noisy sinusoid."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

import numpy as np
from pydantic import Field

from augerr._arrays import Array
from augerr_experiments.claims import Claim, Results, above, below
from augerr_experiments.experiment import Block, Curve, Experiment, Values
from augerr_experiments.lecture import sinusoid
from augerr_experiments.lecture.sinusoid import INPUTS, TARGETS, distance, evaluate, fit, rms, truth
from augerr_experiments.plotting.panels import grid, plot_curves
from augerr_experiments.settings import Axis, Repeated, Settings, Whole

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from augerr_experiments.engine.run_folder import Stored


Order = Annotated[Whole, Field(ge=0, le=9)]
LABELS = {"target": "sin(2πx)", "fit": "fitted polynomial"}
SOURCE = "lecture, polynomial example"


class Orders(Settings):
    order: Axis[Order]
    ln_lambda: Annotated[float, Field(ge=-60, le=20)] | None

    def weights(self, order: int) -> Array:
        return fit(INPUTS, TARGETS, order, 0 if self.ln_lambda is None else np.exp(self.ln_lambda))


def _scene(inputs: Array, targets: Array, weights: Array | None, panel: str) -> Iterator[Curve]:
    axis = np.linspace(0, 1, 151)
    yield Curve("target", axis, truth(axis), panel)
    if weights is not None:
        yield Curve("fit", axis, evaluate(weights, axis), panel)
    yield Curve("data", inputs, targets, panel)


def draw(figure: Figure, stored: Stored) -> None:
    panels = list(dict.fromkeys(stored.curves.panel))
    columns = min(len(panels), 2)
    for axes, panel in zip(grid(figure, -(-len(panels) // columns), columns), panels, strict=False):
        plot_curves(axes, stored, panel, LABELS)
        axes.set(xlabel="input x", ylabel="target t", ylim=(-1.9, 1.9), title=panel)


def curves(settings: Orders, block: Block) -> Iterator[Curve]:
    penalty = "" if settings.ln_lambda is None else f", ln λ = {settings.ln_lambda:g}"
    for order in settings.order:
        yield from _scene(INPUTS, TARGETS, settings.weights(order), f"order M = {order}{penalty}")


def simulate(settings: Orders, block: Block) -> Iterator[Values]:
    for order in settings.order:
        weights = settings.weights(order)
        yield Values("fit", "distance", order, distance(weights)[None])
        yield Values("fit", "training_rms", order, rms(weights, INPUTS, TARGETS)[None])
        yield Values("cubic", "distance", order, distance(fit(INPUTS, TARGETS, 3))[None])
        yield Values("unpenalised", "distance", order, distance(fit(INPUTS, TARGETS, order))[None])


def claims(settings: Orders, results: Results) -> Iterator[Claim]:
    """Each claim is about one setting, and so appears in the figures that have it."""
    own = results("fit", "distance")
    over_cubic, over_plain = (
        own / results("cubic", "distance"),
        own / results("unpenalised", "distance"),
    )
    if settings.ln_lambda == -18:
        yield Claim(
            "suppressed",
            SOURCE,
            "At ln λ = −18 the fit is much closer to the sinusoid: under half the distance.",
            below(over_plain.at(9), 0.5),
        )
    elif settings.ln_lambda == 0:
        yield Claim(
            "too_rigid",
            SOURCE,
            "At ln λ = 0 the fit is poor: over twice the cubic's distance.",
            above(over_cubic.at(9), 2),
        )
    elif settings.ln_lambda is None and len(settings.order) > 1:
        yield Claim(
            "cubic_best",
            SOURCE,
            "Of orders 0, 1, 3 and 9, the cubic is closest to the sinusoid.",
            above(over_cubic.at(0, 1, 9), 1),
        )
    elif settings.ln_lambda is None:
        statement = (
            f"Order {settings.order[0]} fits the sinusoid poorly: over twice the cubic's distance."
        )
        yield Claim("poor", SOURCE, statement, above(over_cubic.at(0, 1, 9), 2))
        yield Claim(
            "close",
            SOURCE,
            "The cubic is closer to the sinusoid than the noisy points are.",
            below(own.at(3), sinusoid.NOISE),
        )
        yield Claim(
            "exact",
            SOURCE,
            "Order 9 passes through every point.",
            below(results("fit", "training_rms").at(9), 1e-6),
        )


class MoreData(Repeated):
    n_train: Annotated[Whole, Field(ge=10, le=5000)]
    order: Order


def _sample(block: Block, n_train: int) -> tuple[Array, Array]:
    inputs = np.linspace(0, 1, n_train)
    return inputs, sinusoid.noisy(block, "train", inputs)


def simulate_more(settings: MoreData, block: Block) -> Iterator[Values]:
    more, ten = (distance(fit(*_sample(block, n), settings.order)) for n in (settings.n_train, 10))
    yield Values("fit", "distance", settings.n_train, more)
    yield Values("ten_points", "distance", settings.n_train, ten)


def more_curves(settings: MoreData, block: Block) -> Iterator[Curve]:
    inputs, (targets,) = _sample(block, settings.n_train)
    panel = f"order M = {settings.order}, N = {settings.n_train}"
    return _scene(inputs, targets, fit(inputs, targets, settings.order), panel)


def more_claims(settings: MoreData, results: Results) -> Iterator[Claim]:
    statement = f"With {settings.n_train} points the polynomial overfits less than with 10."
    yield Claim(
        "less_overfitting",
        SOURCE,
        statement,
        below(results("fit", "distance"), results("ten_points", "distance")),
    )


DATA = Experiment(
    Settings, draw, curves=lambda settings, block: _scene(INPUTS, TARGETS, None, ""), size=(6, 4.4)
)
ONE_FIT = Experiment(
    Orders, draw, simulate, claims, curves, x="order", quantity="distance", size=(6, 4.4)
)
SEVERAL_FITS = Experiment(
    Orders, draw, simulate, claims, curves, x="order", quantity="distance", size=(8.5, 6.5)
)
MORE_DATA = Experiment(
    MoreData,
    draw,
    simulate_more,
    more_claims,
    more_curves,
    x="n_train",
    quantity="distance",
    size=(6, 4.4),
)
