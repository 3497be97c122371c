"""Our polynomial coefficients beside those that the lecture prints."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from augerr._arrays import Array, mean_square
from augerr._search import minimise
from augerr_experiments.claims import Claim, Results, within
from augerr_experiments.experiment import Block, Experiment, Values, along
from augerr_experiments.lecture.sinusoid import INPUTS, TARGETS, fit
from augerr_experiments.plotting.panels import grid
from augerr_experiments.plotting.style import BLACK, BLUE, RED
from augerr_experiments.settings import Settings

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from augerr_experiments.engine.run_folder import Stored


_ORDER_9 = [
    0.35,
    232.4,
    -5321.8,
    48568.3,
    -231639.3,
    640042.3,
    -1061800.5,
    1042400.2,
    -557683.0,
    125201.4,
]
_LIGHT = [0.35, 4.74, -0.77, -31.97, -3.89, 55.26, 41.32, -45.95, -91.53, 72.68]
_HEAVY = [0.13, -0.05, -0.06, -0.05, -0.03, -0.02, -0.01, -0.00, 0.00, 0.01]


class Printed(NamedTuple):
    title: str
    coefficients: list[float]
    penalty: float | None = 0.0
    source: str = "lecture, regularization example"


PRINTED = {
    "order_1": Printed("order 1", [0.82, -1.27]),
    "order_3": Printed("order 3", [0.31, 7.99, -25.43, 17.37]),
    "order_9": Printed("order 9", _ORDER_9),
    "ln_lambda_-18": Printed("ln λ = −18", _LIGHT, np.exp(-18)),
    "ln_lambda_0": Printed("ln λ = 0", _HEAVY, 1.0),
    "nearest_lambda": Printed(
        "ln λ = −18, refitted at the λ that comes nearest", _LIGHT, None, "our erratum"
    ),
    "lambda_10": Printed("ln λ = 0, refitted at λ = 10", _HEAVY, 10.0, "our erratum"),
}


def nearest_ln_lambda(printed: Array) -> Array:
    def miss(ln_lambdas: Array) -> Array:
        fits = [fit(INPUTS, TARGETS, 9, penalty) for penalty in np.exp(ln_lambdas)]
        return mean_square(np.array(fits) - printed)

    return minimise(miss, np.arange(-30.0, 5))


def simulate(settings: Settings, block: Block) -> Iterator[Values]:
    for series, printed in PRINTED.items():
        theirs, penalty = np.array(printed.coefficients), printed.penalty
        if penalty is None:
            ln_lambda = nearest_ln_lambda(theirs)
            yield Values(series, "ln_lambda", 9, ln_lambda[None])
            penalty = float(np.exp(ln_lambda))
        ours, powers = fit(INPUTS, TARGETS, theirs.size - 1, penalty), range(theirs.size)
        yield from along(powers, series, "coefficient", ours[:, None])
        yield from along(powers, series, "printed_coefficient", theirs[:, None])


def claims(settings: Settings, results: Results) -> Iterator[Claim]:
    for series, printed in PRINTED.items():
        gaps = results(series, "coefficient") - results(series, "printed_coefficient")
        _, power = max(gaps.points, key=lambda point: abs(gaps.points[point].item()))
        # The last printed digit, and the rounding of the ten targets in an ill-conditioned fit.
        room = 0.01 + 1e-3 * float(np.abs(printed.coefficients).max())
        statement = f"We obtain the coefficients printed for {printed.title}."
        yield Claim(series, printed.source, statement, within(gaps.at(power), -room, room))
    nearest = within(results("nearest_lambda", "ln_lambda"), -16.15, -16.05)
    yield Claim("nearest_is", "our erratum", "That nearest λ has ln λ = −16.1.", nearest)


def draw(figure: Figure, stored: Stored) -> None:
    ours, theirs = stored.points("coefficient"), stored.points("printed_coefficient")
    shown = [series for series in PRINTED if PRINTED[series].source != "our erratum"]
    refitted = dict(zip(shown[-2:], list(PRINTED)[-2:], strict=True))
    *panels, spare = grid(figure, 2, 3)
    spare.remove()
    for axes, series in zip(panels, shown, strict=True):
        rows = theirs[series]
        axes.plot(
            rows.x, rows["mean"], "s", color=BLACK, fillstyle="none", markersize=9, label="printed"
        )
        axes.plot(rows.x, ours[series]["mean"], "o", color=BLUE, label="ours")
        if series in refitted:
            axes.plot(
                rows.x,
                ours[refitted[series]]["mean"],
                "x",
                color=RED,
                label="ours at the nearest λ, and at λ = 10",
            )
        axes.set(
            title=PRINTED[series].title, xlabel="power of x", ylabel="coefficient", xticks=rows.x
        )


COEFFICIENTS = Experiment(
    Settings, draw, simulate, claims, x="power", quantity="coefficient", size=(10, 6.2)
)
