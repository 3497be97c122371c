"""Figure 2.5: test inputs, extra inputs and a known input distribution."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from augerr._linear.information import extra_root
from augerr._linear.spectrum import decompose
from augerr_experiments.chapter2.problem import LinearBase, Problem
from augerr_experiments.claims import Claim, Results, below
from augerr_experiments.experiment import Block, Experiment, Values, along
from augerr_experiments.plotting.panels import grid, plot_ratios
from augerr_experiments.settings import Axis, TestRows, TrainRows, Weights

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from augerr_experiments.engine.run_folder import Stored


LABELS = {
    "test_inputs": "M test inputs (test error)",
    "extra_inputs": "M extra inputs (generalization error)",
    "distribution": "known distribution (generalization error)",
}


class Information(LinearBase):
    n_train: TrainRows
    n_test: Axis[TestRows]
    n_weights: Weights


def simulate(settings: Information, block: Block) -> Iterator[Values]:
    for n_test in settings.n_test:
        problem = Problem(settings, block, settings.n_train, n_test, settings.n_weights)
        kinds = {
            "test_inputs": (problem.root, problem.test_error),
            "extra_inputs": (
                extra_root(problem.features, problem.test_features),
                problem.generalization_error,
            ),
            "distribution": (np.eye(settings.n_weights), problem.generalization_error),
        }
        for series, (root, error) in kinds.items():
            fit = decompose(problem.features, root).fit(problem.targets)
            ratio = error(problem.substituted(fit)) / error(fit.weights())
            yield from along(settings.snr, series, "error_ratio", ratio, f"n_test={n_test}")


def claims(settings: Information, results: Results) -> Iterator[Claim]:
    source, extra = "thesis §2.5.2", results("extra_inputs")
    yield Claim(
        "all_help",
        source,
        "Each kind of input information beats least squares at every SNR.",
        [point for series in LABELS for point in below(results(series), 1)],
    )
    yield Claim(
        "test_beats_extra",
        source,
        "M test inputs are worth more than M extra inputs.",
        below(results("test_inputs"), extra),
    )
    yield Claim(
        "distribution_beats_extra",
        source,
        "The input distribution is worth more than M extra inputs.",
        below(results("distribution"), extra),
    )
    if len(settings.n_test) > 1:
        few, many = (extra.in_panel(f"n_test={settings.n_test[i]}") for i in (0, -1))
        yield Claim(
            "more_extra_helps",
            source,
            "More extra inputs give a greater gain.",
            below(many, few),
        )


def draw(figure: Figure, stored: Stored) -> None:
    for axes, panel in zip(grid(figure, 1, len(stored.panels), True), stored.panels, strict=True):
        plot_ratios(axes, stored, "least squares", panel, labels=LABELS)
        axes.set(
            title=panel.replace("n_test=", "M = "), ylabel="mean error / least squares' ± s.e."
        )


FIG2_5 = Experiment(Information, draw, simulate, claims, size=(9, 4.8))
