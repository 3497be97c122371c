"""Over SNR and N: which method has the least error, and how far each is from the floor."""

from __future__ import annotations

import itertools
import textwrap
from collections.abc import Iterator
from statistics import NormalDist
from typing import TYPE_CHECKING

import numpy as np

from augerr._linear.weight_decay import decayed_weights
from augerr_experiments.chapter2.problem import LinearBase, Problem
from augerr_experiments.claims import Claim, Results, below
from augerr_experiments.experiment import Block, Experiment, Values, along, ratios
from augerr_experiments.plotting.style import look
from augerr_experiments.settings import Axis, Passes, TestRows, TrainRows, Weights

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from augerr_experiments.engine.run_folder import Stored


METHODS = {
    "least_squares": "LS",
    "augmented": "A1",
    "two_parameters": "A2",
    "shrinkage_only": "Sh",
    "weight_decay": "WD",
    "early_stopping": "ES",
}


class Phases(LinearBase):
    n_train: Axis[TrainRows]
    n_test: TestRows
    n_weights: Weights
    passes: Passes


def simulate(settings: Phases, block: Block) -> Iterator[Values]:
    for n_train in settings.n_train:
        problem, panel = (
            Problem(settings, block, n_train, settings.n_test, settings.n_weights),
            f"n_train={n_train}",
        )
        solutions = problem.solutions(list(METHODS)[1:-1])
        solutions["early_stopping"] = problem.stopped(3, settings.passes)[..., 0, :]
        errors = problem.errors(solutions)
        # Ridge at the true SNR is the posterior mean, had the target's length been random too.
        decay = settings.n_weights / (n_train * np.array(settings.snr)[:, None])
        floor = problem.test_error(decayed_weights(problem.decay_fit, decay))
        yield from ratios(settings.snr, {**errors, "floor": floor}, "floor", panel)
        for first, second in itertools.combinations(METHODS, 2):
            gap = errors[first] - errors[second]
            yield from along(settings.snr, f"{first} - {second}", "error_gap", gap, panel)


def claims(settings: Phases, results: Results) -> Iterator[Claim]:
    pair = results("two_parameters", "test_error")
    for name, source, rival, statement in (
        (
            "beats_decay",
            "our question on thesis §2.7",
            "weight_decay",
            "Two parameters beat weight decay at every SNR and N.",
        ),
        (
            "test_inputs_add",
            "our control",
            "shrinkage_only",
            "The test inputs add to what shrinkage alone achieves.",
        ),
    ):
        yield Claim(name, source, statement, below(pair, results(rival, "test_error")))


def _leaders(stored: Stored, panel: str, column: int) -> list[str]:
    """The least mean error first, then each method whose paired 99% interval reaches it."""
    errors, gaps = stored.points("test_error", panel), stored.points("error_gap", panel)
    best, *others = sorted(METHODS, key=lambda name: errors[name]["mean"].iloc[column])

    def is_close(other: str) -> bool:
        gap = gaps[" - ".join(name for name in METHODS if name in (best, other))].iloc[column]
        return not abs(gap["mean"]) > NormalDist().inv_cdf(0.995) * gap.se

    return [best, *filter(is_close, others)]


def draw(figure: Figure, stored: Stored) -> None:
    snrs, sizes, panels = stored.settings["snr"], stored.settings["n_train"], stored.panels
    names = list(METHODS)
    mosaic = figure.subplot_mosaic(
        [["map", *names[:3]], ["map", *names[3:]]], width_ratios=(1.9, 1, 1, 1)
    )
    winners = mosaic["map"]
    for (row, panel), column in itertools.product(enumerate(panels), range(len(snrs))):
        best, *close = _leaders(stored, panel, column)
        style = look(best)
        winners.bar(
            column,
            1,
            1,
            row - 0.5,
            color=style["color"],
            alpha=0.25 if close else 0.6,
            edgecolor="white",
        )
        tied = (
            "\n" + textwrap.fill(" ".join(["≈", *map(METHODS.__getitem__, close)]), 9)
            if close
            else ""
        )
        winners.text(column, row, METHODS[best] + tied, ha="center", va="center", fontsize=8)
    winners.set(title="Least mean error (pale, with ≈: the lead is within noise)")
    for name in names:
        cells = np.array([stored.points("error_ratio", panel)[name]["mean"] for panel in panels])
        mosaic[name].imshow(np.log(cells), "Reds", vmin=0, vmax=5, origin="lower", aspect="auto")
        for (row, column), value in np.ndenumerate(cells):
            ink = "white" if value > 20 else "black"
            mosaic[name].text(
                column, row, f"{value:.3g}", ha="center", va="center", fontsize=7.5, color=ink
            )
        mosaic[name].set_title(f"{METHODS[name]}: {look(name)['label'].split(' (')[0]}", fontsize=9)
    for axes in mosaic.values():
        axes.set_xticks(range(len(snrs)), [f"{snr:g}" for snr in snrs])
        axes.set_yticks(range(len(sizes)), [str(size) for size in sizes])
        axes.set(
            xlabel="SNR", ylabel="N", xlim=(-0.5, len(snrs) - 0.5), ylim=(-0.5, len(sizes) - 0.5)
        )
        axes.grid(False)
    figure.supxlabel(
        "Right: mean of each method's test error over the floor, which is ridge with the true SNR.",
        fontsize=9.5,
    )


PHASE_MAP = Experiment(Phases, draw, simulate, claims, size=(13.5, 6.2))
