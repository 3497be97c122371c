"""`augerr compare`: figure 2.4's protocol on a user's table."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

import numpy as np
from pydantic import Field

from augerr_experiments.beyond import methods
from augerr_experiments.claims import SAME, Claim, Results, above, relative
from augerr_experiments.experiment import Block, Experiment, Values, ratios
from augerr_experiments.plotting.panels import ROWS, TITLES, grid, plot_points, plot_ratios
from augerr_experiments.settings import Axis, Repeated, TestRows, Whole
from augerr_experiments.tables import split

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from augerr_experiments.engine.run_folder import Stored


CANDIDATES = {
    "transductive_ridge": "TransductiveRidge",
    "ridge_cv": "RidgeCV",
    "bayesian_ridge": "BayesianRidge",
    "augmented": "AugmentedRegression",
    "two_parameters": "AugmentedRegression(n_parameters=2)",
    "least_squares": "least squares",
}


class Comparison(Repeated):
    n_train: Axis[Annotated[Whole, Field(ge=3, le=100_000)]]
    n_test: TestRows
    target: str
    features: list[str]

    @property
    def block_size(self) -> int:
        numbers = (self.n_train[-1] + self.n_test + 500) * max(len(self.features), 25)
        return max(1, min(50, 2_000_000 // numbers))


def simulate(settings: Comparison, block: Block) -> Iterator[Values]:
    table, needed = block.tables["data"], settings.n_train[-1] + settings.n_test
    generators = block.generators("data split")
    orders = np.stack([rng.choice(len(table.targets), needed, replace=False) for rng in generators])
    for n_train in settings.n_train:
        yield from ratios(
            [n_train], methods.errors(split(table, orders, n_train, settings.n_test)), "ridge_cv"
        )


def claims(settings: Comparison, results: Results) -> Iterator[Claim]:
    """The method with the least mean error at the greatest N, against each rival."""
    n_train = settings.n_train[-1]
    errors = {name: results(name, "test_error").at(n_train) for name in CANDIDATES}
    means = {name: v.mean() for name, error in errors.items() for v in error.points.values()}
    best = min(means, key=lambda name: float(np.nan_to_num(means[name], nan=np.inf)))
    for rival in (name for name in means if name != best):
        points = above(relative(errors[rival], errors[best]), 0)
        statement = f"At N = {n_train}, {CANDIDATES[best]} beats {CANDIDATES[rival]}."
        yield Claim(f"{best}>{rival}", "this table", statement, points)


def advice(stored: Stored) -> str:
    """A rival ties unless it is clearly worse, and by over 5%."""
    pairs = [claim.split(">") for claim in stored.claims.id]
    gaps, verdicts = stored.claims.estimate, stored.claims.verdict
    tied = [
        CANDIDATES[rival]
        for (_, rival), gap, verdict in zip(pairs, gaps, verdicts, strict=True)
        if verdict != "replicated" or gap <= SAME
    ]
    best, n_train = CANDIDATES[pairs[0][0]], stored.settings["n_train"][-1]
    if tied:
        return f"With {n_train} training rows, {best} ties with {', '.join(tied)}: use any of them."
    return (
        f"With {n_train} training rows, use {best}: the next best has {gaps.min():.0%} more error."
    )


def draw(figure: Figure, stored: Stored) -> None:
    errors, relative_errors = grid(figure, 1, 2)
    errors.set(xscale="log", yscale="log", xlabel=ROWS, title=TITLES["mean"])
    errors.set_ylabel(f"test error in {stored.settings['target'][:40]}")
    plot_points(errors, stored, "test_error")
    plot_ratios(relative_errors, stored, "RidgeCV", statistic="median")
    relative_errors.set_xlabel(ROWS)


COMPARE = Experiment(Comparison, draw, simulate, claims, x="n_train", size=(10, 5))
