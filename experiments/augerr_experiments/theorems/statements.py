"""Each theorem as a claim and a panel."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated, Self

from pydantic import Field, model_validator

from augerr_experiments.claims import Claim, Results, above, within
from augerr_experiments.experiment import Block, Experiment, Values
from augerr_experiments.plotting.panels import grid, plot_points, reference_line
from augerr_experiments.settings import Axis, Repeated, Snr, Whole, require_rows
from augerr_experiments.theorems import linear, nonlinear

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from augerr_experiments.engine.run_folder import Stored


LARGE = 1000
"""An asymptotic theorem is judged from this N on."""

GAIN = "gain", "share of error saved at α*"
ALPHA = "over_formula", "best α / formula"
FORMULA = "over_formula", "gain / formula (median)"
SUBSTITUTED = "realised_gain", "gain at α′ / gain at α*"
RISE = "rise", "rise in mean error / rise in δ"
THEOREMS = {
    "2.3.1": (GAIN, "With test inputs, some α ≠ 0 lowers the expected test error."),
    "2.3.2": (GAIN, "Some α ≠ 0 lowers it for a target outside the model too."),
    "2.3.3": (ALPHA, "With test inputs, the best α tends to (2.15)."),
    "2.3.4": (FORMULA, "With test inputs, the gain at α* tends to the printed formula."),
    "2.3.5": (GAIN, "With a known distribution, some α ≠ 0 lowers the generalization error."),
    "2.3.6": (ALPHA, "With a known distribution, the best α tends to (2.18)."),
    "2.3.7": (FORMULA, "With a known distribution, the gain at α* tends to the printed formula."),
    "2.3.8": (GAIN, "Some α ≠ 0 lowers the expected parameter error."),
    "2.4.1": (SUBSTITUTED, "With test inputs and large N, substitution beats least squares."),
    "2.4.2": (
        SUBSTITUTED,
        "With a known distribution and large N, substitution beats least squares.",
    ),
    "lemma 5.1.1": (RISE, "A linear model's mean error above the least training error is higher."),
    "5.1.1": (RISE, "A linear model's mean error rises with the training error."),
    "5.2.1": (RISE, "Near a minimum and for large N, a network's mean error rises too."),
    "5.3.1": (
        ("rise", "rise from ν = 0 to ν = 1"),
        "In the bin model the mean error rises with the training error.",
    ),
}


class Theorems(Repeated):
    n_train: Axis[Annotated[Whole, Field(ge=4, le=100_000)]]
    n_weights: Annotated[Whole, Field(ge=2, le=50)]
    snr: Snr

    @model_validator(mode="after")
    def _enough_rows(self) -> Self:
        require_rows(self.n_train[0], self.n_weights)
        return self

    @property
    def block_size(self) -> int:
        return 25


def simulate(settings: Theorems, block: Block) -> Iterator[Values]:
    for n_train in settings.n_train:
        problems = linear.Problems(block, n_train, settings.n_weights, settings.snr)
        for check in (linear.input_information, linear.other_errors, linear.level_sets):
            yield from check(problems)
        yield from nonlinear.network_levels(block, n_train)
        yield from nonlinear.bins(block, n_train)


def _name(panel: str) -> str:
    return panel if panel.startswith("lemma") else f"theorem {panel}"


def claims(settings: Theorems, results: Results) -> Iterator[Claim]:
    limit = max(settings.n_train[-1], LARGE)
    for panel, (kind, statement) in THEOREMS.items():
        measured = results("measured", kind[0], panel)
        if kind is GAIN or panel == "5.3.1":
            points = above(results("measured", "share", panel), 0.9, "share")
        elif kind in (ALPHA, FORMULA):
            points = within(measured.at(limit), 0.95, 1.05, "mean" if kind is ALPHA else "median")
        else:
            points = above(measured if "5.1.1" in panel else measured.between(LARGE), 0)
        yield Claim(_name(panel).replace(" ", "_"), f"thesis {_name(panel)}", statement, points)
        if kind is ALPHA:
            yield Claim(
                f"theorem_{panel}_corrected",
                "our erratum",
                f"The best α tends to theorem {panel}'s value times (2/N + 1/M) / (1/N + 1/M).",
                within(results("corrected", kind[0], panel).at(limit), 0.95, 1.05),
            )


def draw(figure: Figure, stored: Stored) -> None:
    verdicts = dict(zip(stored.claims.source, stored.claims.verdict, strict=True))
    panels = grid(figure, 4, 4)
    for axes, (panel, (kind, _)) in zip(panels, THEOREMS.items(), strict=False):
        axes.set(
            xscale="log", yscale="log" if kind is GAIN else "linear", xlabel="N", ylabel=kind[1]
        )
        labels = {"corrected": "over the corrected formula"}
        plot_points(
            axes, stored, kind[0], panel, "median" if kind in (GAIN, FORMULA) else "mean", labels
        )
        if kind is not GAIN:
            reference_line(axes, 1 if kind in (ALPHA, FORMULA) else 0)
        axes.set_title(
            f"{_name(panel).capitalize()}: {verdicts.get(f'thesis {_name(panel)}', 'not judged')}"
        )
    for spare in panels[len(THEOREMS) :]:
        spare.remove()


THEOREM_CHECKS = Experiment(
    Theorems, draw, simulate, claims, x="n_train", quantity="over_formula", size=(13, 10.5)
)
