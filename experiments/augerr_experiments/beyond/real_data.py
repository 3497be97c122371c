"""The estimators against scikit-learn's on twelve small real tables."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

import numpy as np
from pydantic import Field

from augerr_experiments.beyond import methods
from augerr_experiments.claims import Claim, Results, Sample, below
from augerr_experiments.errors import UserError
from augerr_experiments.experiment import Block, Experiment, Table, Values, ratios
from augerr_experiments.plotting.panels import grid
from augerr_experiments.plotting.style import BLACK
from augerr_experiments.settings import Axis, Repeated, TestRows, Whole
from augerr_experiments.tables import shipped, split

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from augerr_experiments.engine.run_folder import Stored


TABLES = (
    *("airfoil", "aquatic_toxicity", "auto_mpg", "bike_sharing", "buildings", "concrete"),
    *("cpu", "fish_toxicity", "forest_fires", "real_estate", "red_wine", "yacht"),
)
HELD_OUT = TABLES[2::3]
TARGETS = {20: 0.85, 50: 0.97}
COLUMNS = {
    "least_squares": "least\nsquares",
    "augmented": "augm.\n1 param.",
    "two_parameters": "augm.\n2 param.",
    "bayesian_ridge": "Bayesian\nRidge",
    "inductive_ridge": "ours, no\nX_test",
    "transductive_ridge": "ours",
}


class RealData(Repeated):
    n_train: Axis[Annotated[Whole, Field(ge=3, le=5000)]]
    n_test: TestRows

    @property
    def block_size(self) -> int:
        return 100


def load(settings: RealData) -> dict[str, Table]:
    tables = {name: shipped(name) for name in TABLES}
    rows = min(len(table.targets) for table in tables.values())
    if settings.n_train[-1] + settings.n_test > rows:
        raise UserError(
            f"n_train={settings.n_train[-1]} and n_test={settings.n_test} exceed the {rows} rows "
            "of the smallest table. Lower one."
        )
    return tables


def simulate(settings: RealData, block: Block) -> Iterator[Values]:
    for name, table in block.tables.items():
        orders = block.orders(f"{name} split", len(table.targets))
        for n_train in settings.n_train:
            errors = methods.errors(split(table, orders, n_train, settings.n_test))
            yield from ratios([n_train], errors, "ridge_cv", name)


def mean_error_ratio(results: Results, rival: str, tables: tuple[str, ...]) -> Sample:
    """The geometric mean over tables of our mean error over the rival's.

    It is spread over the repetitions by the delta method, so that their mean is the statistic and
    their standard error is its own.
    """
    ours, theirs = results("transductive_ridge", "test_error"), results(rival, "test_error")
    points = {}
    for x in sorted({x for _, x in ours.points}):
        own, other = (np.array([s.points[table, x] for table in tables]) for s in (ours, theirs))
        own_mean, other_mean = own.mean(axis=-1, keepdims=True), other.mean(axis=-1, keepdims=True)
        influence = (own / own_mean - other / other_mean).mean(axis=0)
        panel = tables[0] if len(tables) == 1 else ""
        points[panel, x] = np.exp(np.log(own_mean / other_mean).mean()) * (1 + influence)
    return Sample(
        f"transductive_ridge / {rival} in mean test error", points, "n_train", exact=False
    )


def claims(settings: RealData, results: Results) -> Iterator[Claim]:
    source = "our target"
    for group, tables, where in (
        ("all", TABLES, "all tables"),
        ("held_out", HELD_OUT, "the held-out tables"),
    ):
        for n_train, target in TARGETS.items():
            yield Claim(
                f"{group}_n{n_train}",
                source,
                f"At N = {n_train}, over {where}, TransductiveRidge has at most {target} "
                f"of RidgeCV's error.",
                below(mean_error_ratio(results, "ridge_cv", tables).at(n_train), target),
            )
    yield Claim(
        "beats_bayesian",
        source,
        "At N = 20 and 50, TransductiveRidge beats BayesianRidge.",
        below(mean_error_ratio(results, "bayesian_ridge", TABLES).at(*TARGETS), 1),
    )
    yield Claim(
        "never_much_worse",
        source,
        "On no table is TransductiveRidge more than 5% worse than RidgeCV.",
        [
            p
            for table in TABLES
            for p in below(mean_error_ratio(results, "ridge_cv", (table,)), 1.05)
        ],
    )
    yield Claim(
        "unlabeled_rows_help",
        "our control",
        "TransductiveRidge does better with the test inputs than without.",
        below(mean_error_ratio(results, "inductive_ridge", TABLES), 1),
    )
    yield Claim(
        "thesis_beats_ridge",
        "our question",
        "At N = 20 the thesis's augmented solution beats RidgeCV, table by table (median).",
        below(results("augmented").at(20), 1, "median"),
    )


def draw(figure: Figure, stored: Stored) -> None:
    summary, sizes = stored.summary, stored.settings["n_train"]
    held_out = [TABLES.index(name) for name in HELD_OUT]
    for axes, n_train in zip(grid(figure, 1, len(sizes), True), sizes, strict=True):
        rows = summary[(summary.quantity == "test_error") & (summary.x == n_train)]
        means = rows.pivot_table("mean", "panel", "series").reindex(
            index=TABLES, columns=["ridge_cv", *COLUMNS]
        )
        logs = np.log(means.to_numpy()[:, 1:] / means.to_numpy()[:, :1])
        cells = np.vstack([logs, logs.mean(axis=0), logs[held_out].mean(axis=0)])
        axes.imshow(cells, "RdBu_r", vmin=-1.2, vmax=1.2, aspect="auto")
        for (row, column), value in np.ndenumerate(cells):
            text = (
                "–"
                if np.isnan(value)
                else f"{np.exp(value):.2f}"
                if value < 4
                else f"{np.exp(value):.2g}"
            )
            axes.text(
                column,
                row,
                text,
                ha="center",
                va="center",
                color="white" if abs(value) > 0.8 else "black",
            )
        axes.axhline(len(TABLES) - 0.5, color=BLACK)
        names = [name + " *" * (name in HELD_OUT) for name in TABLES]
        axes.set_yticks(
            range(len(cells)), [*names, "geometric mean, all", "geometric mean, held out *"]
        )
        axes.set_xticks(range(len(COLUMNS)), COLUMNS.values(), fontsize=8.5)
        axes.set_title(f"N = {n_train}")
        axes.grid(False)
    figure.supxlabel(
        'Mean test error over RidgeCV\'s; under 1 (blue) is better. "Ours" is TransductiveRidge. '
        "A dash: too few rows for the method.",
        fontsize=9.5,
    )


REAL_DATA = Experiment(RealData, draw, simulate, claims, load=load, x="n_train", size=(13.5, 6.4))
