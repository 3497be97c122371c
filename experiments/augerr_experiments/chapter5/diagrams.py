"""Figures 5.1 to 5.3: the early stopping set, why it costs, and the bin model."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from augerr._arrays import Array, dot
from augerr._level_sets import bin_model_error, linear_level_set
from augerr._linear.spectrum import Fit, whiten
from augerr_experiments.experiment import Block, Curve, Experiment
from augerr_experiments.plotting.panels import grid, plot_curves
from augerr_experiments.plotting.schematics import arrow, blank, box
from augerr_experiments.plotting.style import BLACK, BLUE, GREEN, RED, look
from augerr_experiments.settings import Settings

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

    from augerr_experiments.engine.run_folder import Stored


TARGET = np.array([1.0, 0.5])
LEVELS = (0.1, 0.3, 0.6)
BINS = np.array([0.1, 0.25, 0.4, 0.6, 0.8])
MARBLES = 10


def _small_problem(block: Block) -> Fit:
    """Two weights, eight rows, unit normal inputs and noise: the error is the distance to w*."""
    features = block.normal("diagram inputs", 8, 2)[0]
    return whiten(features).fit(features @ TARGET + block.normal("diagram noise", 8)[0])


def _half_circle() -> Array:
    angles = np.linspace(0, np.pi, 40, endpoint=False)
    return np.column_stack([np.cos(angles), np.sin(angles)])


def level_curves(settings: Settings, block: Block) -> Iterator[Curve]:
    fit = _small_problem(block)
    yield Curve("least_squares", *fit.weights()[:, None])
    yield Curve("best", *TARGET[:, None])
    for level, models in zip(
        LEVELS, linear_level_set(fit, np.array(LEVELS), _half_circle()), strict=True
    ):
        closed = np.concatenate([models, models[:1]])
        yield Curve(f"δ = {level:g}", *closed.T)
        errors = dot(closed - TARGET, closed - TARGET)
        yield Curve(f"δ = {level:g}", np.linspace(0, 360, len(closed)), errors, "errors")


def _plane(axes: Axes, stored: Stored, levels: list[str]) -> None:
    lines = stored.lines()
    for position, name in enumerate(levels):
        style = look(name, position, f"training error E0 + δ, {name}")
        style["marker"] = ""
        axes.plot(*lines[name], **style)
    axes.plot(*lines["least_squares"], "s", color=BLACK, label="least training error, w0")
    axes.set(xlabel="first weight", ylabel="second weight")
    axes.set_aspect("equal", "datalim")


def draw_sets(figure: Figure, stored: Stored) -> None:
    _plane(figure.subplots(), stored, list(stored.lines("errors")))


def draw_cost(figure: Figure, stored: Stored) -> None:
    plane, around = grid(figure, 1, 2)
    lines, name = stored.lines(), list(stored.lines("errors"))[-1]
    _plane(plane, stored, [name])
    best, centre = np.ravel(lines["best"]), np.ravel(lines["least_squares"])
    plane.plot(*best, "*", color=GREEN, markersize=11, label="least generalization error, w*")
    ring, (angles, errors) = np.array(lines[name]).T, stored.lines("errors")[name]
    nearest = int(errors[:-1].argmin())
    for index, text in (
        (nearest, "w0 + Δw"),
        ((nearest + len(ring) // 2) % (len(ring) - 1), "w0 − Δw"),
    ):
        arrow(plane, centre, ring[index])
        x, y = centre + 0.6 * (ring[index] - centre)
        plane.text(x, y, text, ha="center", backgroundcolor="white")
    around.plot(angles, errors, color=BLUE)
    around.axhline(errors[:-1].mean(), color=RED, linestyle="-.", label="mean over the set")
    around.axhline(((centre - best) ** 2).sum(), color=BLACK, linestyle="--", label="error of w0")
    around.set(xlabel="position around the set (degrees)", ylabel="generalization error")
    plane.set_title("The set is symmetric about w0")
    around.set_title("So its mean error exceeds that of w0")


def bin_curves(settings: Settings, block: Block) -> Iterator[Curve]:
    wrong = block.uniform("marbles", BINS.size, MARBLES)[0] < BINS[:, None]
    yield Curve("sample", BINS, wrong.mean(axis=-1), "bins")
    axis = np.linspace(0, 1, 51)
    for n_train in (MARBLES, 100):
        yield Curve(
            f"N = {n_train}", axis, bin_model_error(BINS, n_train, axis, np.ones(BINS.size))
        )


def draw_bins(figure: Figure, stored: Stored) -> None:
    bins, curve = figure.subplots(1, 2, width_ratios=(3, 2))
    blank(bins, (-0.6, 4.6), (-1.75, 1.6))
    for place, (error, sampled) in enumerate(zip(*stored.lines("bins")["sample"], strict=True)):
        box(bins, (place - 0.36, -0.1), 0.72, 1.2)
        for share, count, top in ((error, 40, 1.0), (sampled, MARBLES, -0.85)):
            for index in range(count):
                fill = RED if index >= count - round(share * count) else "white"
                spot = place + 0.13 * (index % 5 - 2), top - 0.143 * (index // 5)
                bins.plot(
                    *spot, "o", color=BLACK, markerfacecolor=fill, markeredgewidth=0.6, markersize=7
                )
        arrow(bins, (place, -0.15), (place, -0.7))
        bins.text(place, 1.25, f"π = {error:g}", ha="center")
        bins.text(place, -1.3, f"ν = {sampled:g}", ha="center")
    bins.set_title(
        f"Each model is a bin of inputs, filled where it errs.\n"
        f"N = {MARBLES} draws give its training error ν."
    )
    plot_curves(curve, stored)
    curve.set(
        xlabel="training error ν", ylabel="mean generalization error (5.3)", title="These five bins"
    )


FIG5_1 = Experiment(Settings, draw_sets, curves=level_curves, size=(7, 5.4))
FIG5_2 = Experiment(Settings, draw_cost, curves=level_curves, size=(9.5, 5))
FIG5_3 = Experiment(Settings, draw_bins, curves=bin_curves, size=(10, 4.6))
