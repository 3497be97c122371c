"""Lecture figures 14 to 19: bias and variance of a Gaussian basis at three penalties."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated

import numpy as np
from pydantic import Field

from augerr._arrays import Array
from augerr._linear.basis import gaussian_basis
from augerr._model_selection import bias_variance, penalised_fit
from augerr_experiments.claims import Claim, Results, Sample, above, below
from augerr_experiments.experiment import Block, Curve, Experiment, Values
from augerr_experiments.lecture.sinusoid import DENSE, NOISE, truth
from augerr_experiments.plotting.panels import plot_curves
from augerr_experiments.plotting.style import RED
from augerr_experiments.settings import Repeated, Whole

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

    from augerr_experiments.engine.run_folder import Stored


PRINTED = (2.6, -0.31, -2.4)
SHOWN = 20
SOURCE = "lecture, bias-variance example"


class Ensembles(Repeated):
    """A repetition is a whole ensemble of data sets."""

    ln_lambda: Annotated[float, Field(ge=-60, le=20)]
    width: Annotated[float, Field(ge=1e-3, le=10)]
    n_train: Annotated[Whole, Field(ge=2, le=1000)]
    n_weights: Annotated[Whole, Field(ge=2, le=200)]
    n_sets: Annotated[Whole, Field(ge=2, le=1000)]

    @property
    def block_size(self) -> int:
        return 10

    def predictions(self, block: Block, ln_lambda: float, at: Array) -> Array:
        """(reps, data sets, points)."""
        inputs, centres = np.linspace(0, 1, self.n_train), np.linspace(0, 1, self.n_weights - 1)
        train, test = (
            gaussian_basis(x[:, None], centres[:, None], self.width) for x in (inputs, at)
        )
        targets = truth(inputs) + NOISE * block.normal("sinusoid sets", self.n_sets, self.n_train)
        return penalised_fit(train, targets, np.exp(ln_lambda)) @ test.T


def simulate(settings: Ensembles, block: Block) -> Iterator[Values]:
    for ln_lambda in sorted({*PRINTED, settings.ln_lambda}):
        parts = bias_variance(settings.predictions(block, ln_lambda, DENSE), truth(DENSE))
        for series, error in {**parts._asdict(), "total": parts.total}.items():
            yield Values(series, "squared_error", ln_lambda, error)


def _against_others(results: Results, series: str, own: float) -> Sample:
    """The series at each other printed penalty, less its value at this one."""
    sample = results(series, "squared_error")
    level = sample.points["", own]
    others = sample.at(*(ln_lambda for ln_lambda in PRINTED if ln_lambda != own))
    return others.map(f"{series} less that at ln λ = {own:g}", lambda values: values - level)


def _ranking(
    settings: Ensembles, results: Results, series: str, name: str, least_at: float
) -> Iterator[Claim]:
    own = settings.ln_lambda
    if own in (PRINTED[0], PRINTED[-1]):
        gaps, is_least = _against_others(results, series, own), own == least_at
        rank = "least" if is_least else "greatest"
        statement = f"Of the three penalties, ln λ = {own:g} has the {rank} {name}."
        yield Claim(series, SOURCE, statement, above(gaps, 0) if is_least else below(gaps, 0))


def variance_claims(settings: Ensembles, results: Results) -> Iterator[Claim]:
    return _ranking(settings, results, "variance", "variance", least_at=PRINTED[0])


def bias_claims(settings: Ensembles, results: Results) -> Iterator[Claim]:
    yield from _ranking(settings, results, "bias_squared", "bias", least_at=PRINTED[-1])
    if settings.ln_lambda == PRINTED[1]:
        statement = "Of the three penalties, ln λ = -0.31 has the least bias² plus variance."
        yield Claim(
            "best_compromise",
            SOURCE,
            statement,
            above(_against_others(results, "total", PRINTED[1]), 0),
        )


def fit_curves(settings: Ensembles, block: Block) -> Iterator[Curve]:
    axis = np.linspace(0, 1, 61)
    for index, values in enumerate(
        settings.predictions(block, settings.ln_lambda, axis)[0, :SHOWN]
    ):
        yield Curve(f"fit_{index}", axis, values)


def average_curves(settings: Ensembles, block: Block) -> Iterator[Curve]:
    axis = np.linspace(0, 1, 61)
    yield Curve("target", axis, truth(axis))
    yield Curve("fit", axis, settings.predictions(block, settings.ln_lambda, axis)[0].mean(axis=0))


def _label(axes: Axes, stored: Stored, series: str, name: str) -> None:
    ln_lambda, rows = stored.settings["ln_lambda"], stored.points("squared_error")[series]
    own = rows.iloc[int((rows.x - ln_lambda).abs().argmin())]
    title = f"ln λ = {ln_lambda:g}: {name} {own['mean']:.5f} ± {own.se:.5f}"
    axes.set(title=title, xlabel="input x", ylabel="prediction", ylim=(-1.5, 1.5))


def draw_fits(figure: Figure, stored: Stored) -> None:
    axes = figure.subplots()
    for line in stored.lines().values():
        axes.plot(*line, color=RED, linewidth=0.7, label="fit to one data set")
    _label(axes, stored, "variance", "variance")


def draw_average(figure: Figure, stored: Stored) -> None:
    axes = figure.subplots()
    plot_curves(axes, stored, labels={"target": "sin(2πx)", "fit": "average fit"})
    _label(axes, stored, "bias_squared", "bias²")


VARIANCE = Experiment(
    Ensembles,
    draw_fits,
    simulate,
    variance_claims,
    fit_curves,
    x="ln_lambda",
    quantity="squared_error",
    size=(6, 4.4),
)
BIAS = replace(VARIANCE, draw=draw_average, claims=bias_claims, curves=average_curves)
