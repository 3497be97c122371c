"""Figures of one run that overtrains, with an estimate of the test error beside it."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from augerr._arrays import Array, pick
from augerr._observers import History, Score
from augerr_experiments.claims import Claim, Results
from augerr_experiments.experiment import Block, Curve, Experiment, Values, along
from augerr_experiments.plotting.panels import SNR, plot_curves, plot_points, reference_line
from augerr_experiments.settings import Index, Snr
from augerr_experiments.teachers import Kind, Networks, Problem, problem_of

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

    from augerr_experiments.engine.run_folder import Stored


OVERTRAINED = 1.2
LOOKS = 200
PASS = "pass"


class OneRun(Networks):
    run: Index
    run_snr: Snr

    def shown(self, kind: Kind, block: Block) -> Problem:
        return problem_of(kind, self.at_snr(self.run_snr), block.only(self.run))


def late(history: Array) -> Array:
    """The level over the last tenth of the passes. The median passes over the rate's jumps."""
    return np.asarray(np.median(history[..., -(history.shape[-1] // 10 + 1) :], axis=-1))


def overtrains(test_errors: Array) -> Array:
    return np.asarray(late(test_errors) > OVERTRAINED * test_errors.min(axis=-1))


def record(problem: Problem, scores: Mapping[str, Score], looks: int = LOOKS) -> dict[str, History]:
    """Train, and keep both errors and the other scores at evenly spaced passes."""
    scores = {"training_error": problem.training.value, "test_error": problem.test.value, **scores}
    every = max(1, problem.descent.passes // looks)
    histories = {name: History(score, every) for name, score in scores.items()}
    problem.train(*histories.values())
    return histories


def history_curves(histories: Mapping[str, History], panel: str = "") -> Iterator[Curve]:
    for name, history in histories.items():
        yield Curve(name, history.passes, history.values[0, 0], panel)


def plot_history(
    axes: Axes, stored: Stored, panel: str = "", labels: Mapping[str, str] | None = None
) -> None:
    plot_curves(axes, stored, panel, labels)
    lines = np.array([y for _, y in stored.lines(panel).values()])
    # The rate's jumps would own the axis.
    low, high = (
        np.nanquantile(lines, 0.002, axis=1).min(),
        np.nanquantile(lines, 0.97, axis=1).max(),
    )
    axes.set_ylim(min(low, 0) - 0.03 * (high - low), high + 0.1 * (high - low))
    axes.set(xlabel=PASS, ylabel="mean squared error", title=run_title(stored))


def run_title(stored: Stored) -> str:
    return f"Run {stored.settings['run']} at SNR {stored.settings['run_snr']:g}"


def plot_shares(axes: Axes, stored: Stored, labels: Mapping[str, str], panel: str = "") -> None:
    plot_points(axes, stored, "share", panel, labels=labels)
    reference_line(axes, 0.5)
    axes.set(xscale="log", xlabel=SNR, ylabel="share of runs ± s.e.", ylim=(-0.03, 1.03))
    axes.set_xticks(stored.settings["snr"], [f"{snr:g}" for snr in stored.settings["snr"]])
    axes.set_title("How often")


@dataclass(frozen=True)
class Following:
    """An estimate follows if it too has risen since the pass with the least test error."""

    kind: Kind
    estimates: Callable[[Problem], dict[str, Score]]
    labels: dict[str, str]

    def simulate(self, settings: OneRun, block: Block) -> Iterator[Values]:
        problem = problem_of(self.kind, settings, block)
        histories = {k: h.values for k, h in record(problem, self.estimates(problem)).items()}
        test_errors = histories.pop("test_error")
        overtrained, best = overtrains(test_errors), test_errors.argmin(axis=-1)
        yield from along(settings.snr, "overtrains", "share", overtrained)
        for name, history in histories.items():
            rose = late(history) > pick(history, best)
            yield from along(settings.snr, name, "share", rose, applies=overtrained)

    def curves(self, settings: OneRun, block: Block) -> Iterator[Curve]:
        problem = settings.shown(self.kind, block)
        return history_curves(record(problem, self.estimates(problem)))

    def draw(self, figure: Figure, stored: Stored) -> None:
        one, many = figure.subplots(1, 2, width_ratios=(3, 2))
        plot_history(one, stored, labels=self.labels)
        plot_shares(many, stored, {**self.labels, "overtrains": "share of all runs that overtrain"})
        many.set_title("Overtraining runs in which each rises")

    def experiment(
        self, claims: Callable[[OneRun, Results], Iterator[Claim]]
    ) -> Experiment[OneRun]:
        return Experiment(
            OneRun,
            self.draw,
            self.simulate,
            claims,
            self.curves,
            quantity="share",
            chaotic=True,
            size=(9.5, 4.8),
        )
