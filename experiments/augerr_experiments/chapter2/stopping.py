"""Figure 2.6, and Table 1 of the companion paper: the augmented solution against early stopping."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from augerr_experiments.chapter2.problem import AveragedStopping, Problem
from augerr_experiments.claims import (
    AGAINST,
    HIGH_SNR,
    LOW_SNR,
    SUPPORTS,
    UNDECIDED,
    Claim,
    Point,
    Results,
    above,
    below,
)
from augerr_experiments.estimates import Interval, standard_error
from augerr_experiments.experiment import Block, Experiment, Values
from augerr_experiments.plotting.panels import grid, ratio_drawing
from augerr_experiments.plotting.style import BLUE, GREY, RED, look

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from augerr_experiments.engine.run_folder import Stored


DIVISORS = (3, 6)

# Cataltepe and Magdon-Ismail, NIPS 10, Table 1: the legible cells, as (ratio, standard error).
PUBLISHED: dict[tuple[str, float], tuple[float, float | None]] = {
    ("augmented", 0.01): (0.650, None),
    ("augmented", 1): (0.830, 0.007),
    ("augmented", 100): (1.001, 0.002),
    ("early_stopping_n3", 0.01): (0.126, 0.003),
    ("early_stopping_n3", 100): (2.373, 0.040),
    ("early_stopping_n6", 100): (2.073, 0.042),
    ("mean_early_stopping_n3", 100): (1.245, 0.018),
    ("mean_early_stopping_n6", 100): (1.307, 0.021),
}


def simulate(settings: AveragedStopping, block: Block) -> Iterator[Values]:
    problem = Problem.of(settings, block)
    solutions = problem.solutions(["augmented"])
    for divisor in DIVISORS:
        stopped = problem.stopped(divisor, settings.passes, settings.n_splits)
        solutions[f"early_stopping_n{divisor}"] = stopped[..., 0, :]
        solutions[f"mean_early_stopping_n{divisor}"] = stopped.mean(axis=-2)
    return problem.compare(solutions)


def claims(settings: AveragedStopping, results: Results) -> Iterator[Claim]:
    source = "thesis §2.5.3"
    singles = [results(f"early_stopping_n{divisor}") for divisor in DIVISORS]
    means = [results(f"mean_early_stopping_n{divisor}") for divisor in DIVISORS]
    yield Claim(
        "averaging_helps",
        source,
        "Averaging early stopping solutions helps at every SNR.",
        [point for mean, one in zip(means, singles, strict=True) for point in below(mean, one)],
    )
    yield Claim(
        "stopping_wins_low",
        source,
        "At small SNR early stopping beats the augmented solution.",
        [p for one in singles for p in below(one.between(high=LOW_SNR), results("augmented"))],
    )
    yield Claim(
        "stopping_loses_high",
        source,
        "At large SNR early stopping is worse than least squares.",
        [point for one in singles for point in above(one.between(HIGH_SNR), 1)],
    )


def table_claims(settings: AveragedStopping, results: Results) -> Iterator[Claim]:
    """Agreement, unlike the other claims, asks that the interval hold the published value."""
    for (series, snr), (published, their_error) in PUBLISHED.items():
        for values in results(series).at(snr).points.values():
            mean, our_error = float(values.mean()), standard_error(values)
            reach = 3 * float(np.hypot(our_error, their_error or our_error))
            margin = reach - abs(mean - published)
            outcome = SUPPORTS if margin >= 0 else AGAINST if margin < 0 else UNDECIDED
            statistic = f"mean of {series} error ratio ± 3 combined s.e. holds {published}"
            found = Interval(mean, mean - reach, mean + reach)
            yield Claim(
                f"{series}_at_{snr:g}",
                "NIPS 10 paper, Table 1",
                f"At SNR {snr:g} the ratio for {look(series)['label']} is {published:.3f}.",
                [Point(f"snr={snr:g}", statistic, found, outcome, margin)],
            )


def draw_table(figure: Figure, stored: Stored) -> None:
    ours = stored.points("error_ratio")
    snrs = stored.settings["snr"]
    for column, (axes, snr) in enumerate(zip(grid(figure, 1, len(snrs), True), snrs, strict=True)):
        for row, (series, points) in enumerate(ours.items()):
            cell = points.iloc[column]
            marks = [("ours ± s.e.", BLUE, "o", -0.14, (cell["mean"], cell.se))]
            if (series, snr) in PUBLISHED:
                marks.append(("published ± s.e.", RED, "s", 0.14, PUBLISHED[series, snr]))
            for label, colour, marker, lift, (value, error) in marks:
                axes.errorbar(value, row + lift, xerr=error, fmt=marker, color=colour, label=label)
                axes.annotate(
                    f"{value:.3f}", (value, row + lift), (9, -3), textcoords="offset points"
                )
        axes.axvline(1, color=GREY, linewidth=0.9)
        axes.margins(x=0.3)
        axes.set_yticks(range(len(ours)), [look(series)["label"] for series in ours])
        axes.set(title=f"SNR {snr:g}", xlabel="test error / that of least squares")
        axes.set_ylim(len(ours) - 0.5, -0.5)


FIG2_6 = Experiment(
    AveragedStopping, ratio_drawing("least squares"), simulate, claims, size=(7.5, 5.2)
)
TABLE1 = Experiment(AveragedStopping, draw_table, simulate, table_claims, size=(10.5, 4.6))
