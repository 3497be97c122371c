"""The curse of dimensionality, and the lecture's remedies beside the thesis's."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated, Self

import numpy as np
from pydantic import Field, model_validator

from augerr._arrays import Array, matvec, mean_square
from augerr._linear.augmented import augmented_weights
from augerr._linear.cross_validation import leave_one_out_error
from augerr._linear.information import sample_root
from augerr._linear.spectrum import Fit, decompose, least_squares
from augerr._linear.substitution import substitute
from augerr._linear.weight_decay import choose_decay, decay_spectrum, decayed_weights
from augerr._model_selection import bic
from augerr_experiments.claims import Claim, Results, above, below
from augerr_experiments.experiment import Block, Experiment, Values, ratios
from augerr_experiments.plotting.panels import grid, plot_points
from augerr_experiments.settings import (
    Axis,
    Repeated,
    Snr,
    TestRows,
    TrainRows,
    Whole,
    require_rows,
)

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from augerr_experiments.engine.run_folder import Stored


SIGNALS = 2
PANELS = {
    "sparse": "Two inputs matter, and the rest are irrelevant",
    "latent": "Every input is a noisy mix of two hidden causes",
}
LABELS = {"pca": "PCA, leave-one-out", "selection": "variable selection, BIC"}


class Dimensions(Repeated):
    snr: Snr
    n_train: TrainRows
    n_test: TestRows
    n_weights: Axis[Annotated[Whole, Field(ge=SIGNALS, le=200)]]

    @model_validator(mode="after")
    def _enough_rows(self) -> Self:
        require_rows(self.n_train, self.n_weights[-1], spare=2)
        return self

    @property
    def block_size(self) -> int:
        return max(1, min(100, 2_000_000 // ((self.n_train + self.n_test) * self.n_weights[-1])))


def principal_components(fit: Fit) -> Array:
    """A `decay_spectrum` holds the principal axes in order, so a step in q keeps the first."""
    size = fit.coordinates.shape[-1]
    leading = np.tri(size + 1, size, -1)
    return fit.weights(leading[leave_one_out_error(fit)(leading).argmin(axis=-1)])


def selected_variables(features: Array, targets: Array) -> Array:
    """Rank the inputs by their correlation with the target, and keep up to N/3 of them by BIC."""
    n_rows, size = features.shape[-2:]
    strength = abs(matvec(features.mT, targets)) / np.sqrt(mean_square(features.mT))
    order = np.argsort(-strength, axis=-1)
    ranked = np.take_along_axis(features, order[..., None, :], axis=-1)
    weights, least = np.zeros_like(strength), np.full(len(features), np.inf)
    for count in range(1, min(size, max(1, n_rows // 3)) + 1):
        score = bic(ranked[..., :count], targets)
        better, least = score < least, np.minimum(score, least)
        weights[better, :count] = least_squares(ranked[..., :count], targets)[better]
    return np.take_along_axis(weights, order.argsort(axis=-1), axis=-1)


def simulate(settings: Dimensions, block: Block) -> Iterator[Values]:
    n_train, n_rows, most = (
        settings.n_train,
        settings.n_train + settings.n_test,
        settings.n_weights[-1],
    )
    causes = block.normal("dimension causes", n_rows, SIGNALS)
    clutter = block.normal("dimension clutter", most, n_rows).mT
    clean = causes.sum(axis=-1) * np.sqrt(settings.snr / SIGNALS)
    targets = clean[:, :n_train] + block.normal("dimension noise", n_train)
    tables = {
        "sparse": np.concatenate([causes, clutter], axis=-1),
        "latent": causes @ block.normal("dimension loadings", most, SIGNALS).mT + clutter,
    }
    for panel, table in tables.items():
        for size in settings.n_weights:
            train, test = table[:, :n_train, :size], table[:, n_train:, :size]
            fit, decay = (
                decompose(train, sample_root(test)).fit(targets),
                decay_spectrum(train).fit(targets),
            )
            solutions = {
                "least_squares": fit.weights(),
                "pca": principal_components(decay),
                "augmented": augmented_weights(fit, substitute(fit)),
                "selection": selected_variables(train, targets),
                "weight_decay_loo": decayed_weights(
                    decay, choose_decay(decay.spectrum, leave_one_out_error(decay))
                ),
            }
            errors = {
                k: mean_square(matvec(test, w) - clean[:, n_train:])[None]
                for k, w in solutions.items()
            }
            yield from ratios([size], errors, "least_squares", panel)


def claims(settings: Dimensions, results: Results) -> Iterator[Claim]:
    source, many = "lecture, curse of dimensionality", settings.n_train / 2
    yield Claim(
        "curse",
        source,
        "At fixed N, irrelevant inputs raise the test error of least squares.",
        above(results("least_squares", "test_error", "sparse").steps(), 0),
    )
    for series, name in {"pca": "PCA", "selection": "variable selection"}.items():
        statement = f"From N/2 inputs on, {name} beats least squares."
        yield Claim(series, source, statement, below(results(series).between(many), 1))
    yield Claim(
        "augmented_competes",
        "our question",
        "From N/2 inputs on, the augmented solution beats weight decay.",
        below(results("augmented").between(many), results("weight_decay_loo")),
    )


def draw(figure: Figure, stored: Stored) -> None:
    for axes, (panel, title) in zip(grid(figure, 1, 2, True), PANELS.items(), strict=True):
        axes.set(yscale="log", title=title, ylabel="mean test error / noise variance ± s.e.")
        axes.set_xlabel(f"number of inputs, at N = {stored.settings['n_train']}")
        plot_points(axes, stored, "test_error", panel, labels=LABELS)


DIMENSIONALITY = Experiment(
    Dimensions, draw, simulate, claims, x="n_weights", quantity="test_error", size=(9.5, 4.8)
)
