"""Figure 2.4: the augmented solution against least squares on the liver and bond tables."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import PurePath
from typing import TYPE_CHECKING

import numpy as np
from pydantic import field_serializer

from augerr._arrays import matvec, with_constant
from augerr._linear.augmented import augmented_weights
from augerr._linear.information import sample_root
from augerr._linear.spectrum import decompose
from augerr._linear.substitution import PlugIn, substitute
from augerr_experiments.chapter2.bonds import THESIS_ROWS, bond_table
from augerr_experiments.claims import Claim, Results, above, below
from augerr_experiments.errors import UserError
from augerr_experiments.experiment import Block, Experiment, Table, Values, along, ratios
from augerr_experiments.plotting.panels import ROWS, grid, plot_points
from augerr_experiments.settings import Axis, Repeated, TestRows, TrainRows, require_rows
from augerr_experiments.tables import shipped, split

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from augerr_experiments.engine.run_folder import Stored

THESIS_TEST_ROWS = {"liver": 60, "bond": 50}


class RealTables(Repeated):
    n_train: Axis[TrainRows]
    n_test: TestRows | None
    bond: str
    plug_in: PlugIn
    standardise_target: bool

    @field_serializer("bond")
    def _without_folders(self, bond: str) -> str:
        return PurePath(bond).name

    def sizes(self, panel: str) -> tuple[list[int], int]:
        """The bond panel stops where the thesis's smaller table did."""
        n_test = self.n_test or THESIS_TEST_ROWS[panel]
        return [n for n in self.n_train if panel == "liver" or n + n_test <= THESIS_ROWS], n_test


def load(settings: RealTables) -> dict[str, Table]:
    tables = {"liver": shipped("liver", target=5), "bond": bond_table(settings.bond)}
    for panel, table in tables.items():
        n_train, n_test = settings.sizes(panel)
        if n_train and n_train[-1] + n_test > len(table.targets):
            raise UserError(
                f"n_train={n_train[-1]} and n_test={n_test} exceed the {len(table.targets)} rows "
                f"of the {panel} table. Lower one."
            )
    try:
        require_rows(settings.n_train[0], max(t.inputs.shape[1] + 1 for t in tables.values()))
    except ValueError as error:
        raise UserError(str(error)) from None
    return tables


def simulate(settings: RealTables, block: Block) -> Iterator[Values]:
    for panel, table in block.tables.items():
        targets = table.targets
        if settings.standardise_target:
            targets = (targets - targets.mean()) / targets.std()
        # With a constant feature this changes no fit, and it keeps the matrices well conditioned.
        features = with_constant(table.inputs - table.inputs.mean(axis=0))
        orders = block.orders(f"{panel} split", len(targets))
        sizes, n_test = settings.sizes(panel)
        for n_train in sizes:
            rows = split(Table(table.source, features, targets), orders, n_train, n_test)
            fit = decompose(rows.inputs, sample_root(rows.test_inputs)).fit(rows.targets)
            alpha = substitute(fit, settings.plug_in)
            weights = {"least_squares": fit.weights(), "augmented": augmented_weights(fit, alpha)}
            errors = {k: rows.error(matvec(rows.test_inputs, w))[None] for k, w in weights.items()}
            yield from ratios([n_train], errors, "least_squares", panel)
            yield from along([n_train], "augmented", "alpha", alpha[np.newaxis], panel)


def claims(settings: RealTables, results: Results) -> Iterator[Claim]:
    for panel in ["liver"] if settings.bond == "synthetic" else ["liver", "bond"]:
        gap = results("augmented", "test_error", panel) - results(
            "least_squares", "test_error", panel
        )
        yield Claim(
            f"{panel}_always_better",
            "thesis §2.5.1",
            f"On the {panel} data the augmented solution beats least squares at every N.",
            below(gap, 0),
        )
        yield Claim(
            f"{panel}_small_n",
            "thesis §2.5.1",
            f"On the {panel} data its advantage is greater at the least N than at the greatest.",
            above(gap.steps(ends_only=True), 0),
        )


def draw(figure: Figure, stored: Stored) -> None:
    bond = "synthetic stand-in" if stored.settings["bond"] == "synthetic" else "real agency ratings"
    titles = {"liver": "Liver disorders (real data)", "bond": f"Bonds ({bond})"}
    unit = " of the standardised target" if stored.settings["standardise_target"] else ""
    for axes, panel in zip(grid(figure, 1, len(stored.panels)), stored.panels, strict=True):
        plot_points(axes, stored, "test_error", panel)
        axes.set(title=titles[panel], xlabel=ROWS, ylabel=f"mean test error{unit} ± s.e.")


FIG2_4 = Experiment(
    RealTables, draw, simulate, claims, load=load, x="n_train", quantity="test_error", size=(9, 4.6)
)
