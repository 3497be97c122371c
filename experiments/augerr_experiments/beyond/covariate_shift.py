"""The thesis's open question (§6.2): test inputs from another distribution."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated, Self

import numpy as np
from pydantic import Field, model_validator

from augerr._arrays import Array, dot, matvec, with_constant
from augerr._linear.spectrum import least_squares
from augerr_experiments.beyond import methods
from augerr_experiments.claims import Claim, Results, below
from augerr_experiments.experiment import Block, Experiment, Values, ratios
from augerr_experiments.plotting.panels import TITLES, plot_points, plot_ratios
from augerr_experiments.settings import (
    Axis,
    Repeated,
    Snr,
    TestRows,
    TrainRows,
    Whole,
    require_rows,
)
from augerr_experiments.tables import Split

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from augerr_experiments.engine.run_folder import Stored


PANELS = {"linear": "Linear target", "misspecified": "Target with a quadratic part"}
SHOWN = ("least_squares", "ridge_cv", *methods.THESIS, "transductive_ridge")


class Shifts(Repeated):
    shift: Axis[Annotated[float, Field(ge=0, le=10)]]
    snr: Snr
    n_train: TrainRows
    n_test: TestRows
    n_weights: Annotated[Whole, Field(ge=2, le=200)]

    @model_validator(mode="after")
    def _enough_rows(self) -> Self:
        require_rows(self.n_train, self.n_weights)
        return self

    @property
    def block_size(self) -> int:
        return max(1, min(100, 2_000_000 // ((self.n_train + self.n_test) * self.n_weights)))


def importance_weighted(split: Split, shift: float) -> Array:
    """Least squares weighted by the true density ratio, which is exp(shift x1) up to a constant."""
    roots = np.exp(shift * split.inputs[..., 0] / 2)
    weights = least_squares(with_constant(split.inputs) * roots[..., None], split.targets * roots)
    return matvec(with_constant(split.test_inputs), weights)


def simulate(settings: Shifts, block: Block) -> Iterator[Values]:
    size = settings.n_weights - 1
    inputs, unshifted = (
        block.normal("shift train", settings.n_train, size),
        block.normal("shift test", settings.n_test, size),
    )
    direction, noise = (
        block.normal("shift target", size),
        block.normal("shift noise", settings.n_train),
    )
    direction /= np.sqrt(dot(direction, direction))[:, None]

    def target(points: Array, panel: str) -> Array:
        """Unit variance on the training distribution, half of it quadratic if misspecified."""
        linear = matvec(points, direction)
        mixed = linear / np.sqrt(2) + (points[..., 0] ** 2 - 1) / 2
        return np.asarray(np.sqrt(settings.snr) * (linear if panel == "linear" else mixed))

    for panel in PANELS:
        for shift in settings.shift:
            test = unshifted + shift * np.eye(size)[0]
            split = Split(inputs, target(inputs, panel) + noise, test, target(test, panel))
            errors = {name: e for name, e in methods.errors(split).items() if name in SHOWN}
            errors["importance_weighting"] = split.error(importance_weighted(split, shift))[None]
            yield from ratios([shift], errors, "least_squares", panel)


def claims(settings: Shifts, results: Results) -> Iterator[Claim]:
    source = "our question on thesis §6.2"
    for panel in PANELS:
        augmented = results("augmented", "test_error", panel).between(1)
        for series, name in {
            "least_squares": "least squares",
            "importance_weighting": "importance weighting",
        }.items():
            yield Claim(
                f"{panel}_beats_{series}",
                source,
                f"With a {panel} target and a shift of 1 or more, augmenting beats {name}.",
                below(augmented, results(series, "test_error", panel)),
            )


def draw(figure: Figure, stored: Stored) -> None:
    columns = figure.subplots(2, 2).T
    labels = {"importance_weighting": "least squares with importance weights"}
    for (errors, relative), (panel, title) in zip(columns, PANELS.items(), strict=True):
        errors.set(yscale="log", title=f"{title}: {TITLES['mean']}", ylabel="test error")
        plot_points(errors, stored, "test_error", panel, labels=labels)
        plot_ratios(relative, stored, "least squares", panel, labels=labels)
        relative.set(xscale="linear", xlabel="shift of the first input, in standard deviations")


COVARIATE_SHIFT = Experiment(Shifts, draw, simulate, claims, x="shift", size=(9.5, 7.5))
