"""Claims: predicates on the values per repetition, judged point by point."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from augerr._arrays import Array
from augerr_experiments.estimates import Interval, Statistic, interval
from augerr_experiments.experiment import Values

SAME = 0.05
LOW_SNR, HIGH_SNR = 0.1, 10
"""The thesis speaks of small and large SNR. We read those as at most 0.1 and at least 10."""
VERDICTS = ("replicated", "partly", "not replicated", "inconclusive")
SUPPORTS, UNDECIDED, AGAINST = "supports", "undecided", "against"


@dataclass(frozen=True)
class Sample:
    """The values per repetition at some points, keyed by (panel, x). Arithmetic pairs them."""

    name: str
    points: Mapping[tuple[str, float], Array]
    x_name: str
    exact: bool
    """Whether the values are computed, not sampled, and so need no interval."""

    def _with(self, name: str, points: Mapping[tuple[str, float], Array]) -> Sample:
        return Sample(name, points, self.x_name, self.exact)

    def between(self, low: float = -np.inf, high: float = np.inf) -> Sample:
        return self._with(self.name, {k: v for k, v in self.points.items() if low <= k[1] <= high})

    def at(self, *xs: float) -> Sample:
        return self._with(self.name, {k: v for k, v in self.points.items() if k[1] in xs})

    def in_panel(self, panel: str) -> Sample:
        """One panel's points, ready to pair with another panel's."""
        points = {("", x): values for (own, x), values in self.points.items() if own == panel}
        return self._with(f"{self.name} at {panel}", points)

    def map(self, name: str, function: Callable[[Array], Array]) -> Sample:
        return self._with(name, {key: function(values) for key, values in self.points.items()})

    def pair(self, other: Sample, name: str, function: Callable[[Array, Array], Array]) -> Sample:
        shared = [key for key in self.points if key in other.points]
        return self._with(name, {k: function(self.points[k], other.points[k]) for k in shared})

    def __sub__(self, other: Sample) -> Sample:
        return self.pair(other, f"{self.name} − {other.name}", np.subtract)

    def __truediv__(self, other: Sample) -> Sample:
        return self.pair(other, f"{self.name} / {other.name}", np.divide)

    def steps(self, ends_only: bool = False) -> Sample:
        """The change from each x to the next (or the first to the last), filed under the later."""
        changes = {}
        for panel in dict.fromkeys(panel for panel, _ in self.points):
            keys = sorted(key for key in self.points if key[0] == panel)
            keys = [keys[0], keys[-1]] if ends_only and len(keys) > 1 else keys
            for before, after in itertools.pairwise(keys):
                changes[after] = self.points[after] - self.points[before]
        return self._with(f"{'overall change' if ends_only else 'step'} in {self.name}", changes)


class Results:
    """Every value of a run."""

    def __init__(self, values: Iterable[Values], x_name: str, exact: bool = False) -> None:
        self.values, self._x_name, self._exact = list(values), x_name, exact

    def __call__(self, series: str, quantity: str = "error_ratio", panel: str = "*") -> Sample:
        points = {
            (v.panel, v.x): v.values if v.applies is None else np.where(v.applies, v.values, np.nan)
            for v in self.values
            if (v.series, v.quantity) == (series, quantity) and panel in ("*", v.panel)
        }
        return Sample(f"{series} {quantity.replace('_', ' ')}", points, self._x_name, self._exact)


class Point(NamedTuple):
    label: str
    statistic: str
    interval: Interval
    outcome: str
    margin: float
    """How far inside the claimed range the estimate lies."""


def within(sample: Sample, low: float, high: float, statistic: Statistic = "mean") -> list[Point]:
    """A point supports if its 99% interval lies in the range, and is against if wholly outside."""
    wanted = f"between {low:g} and {high:g}"
    if np.isinf([low, high]).any():
        wanted = f"< {high:g}" if np.isinf(low) else f"> {low:g}"
    what = sample.name if sample.exact else f"{statistic} of {sample.name}"
    if statistic == "share":
        what = f"share of runs ({sample.name.removesuffix(' share')})"
    points = []
    for (panel, x), values in sample.points.items():
        found = interval(values[np.isfinite(values)], statistic)
        if sample.exact:
            found = Interval(found.estimate, found.estimate, found.estimate)
        outcome = UNDECIDED
        if low < found.low and found.high < high:
            outcome = SUPPORTS
        elif found.high <= low or high <= found.low:
            outcome = AGAINST
        label = f"{panel} {sample.x_name}={x:g}".strip() if sample.x_name else panel or "all"
        margin = float(np.fmin(found.estimate - low, high - found.estimate))
        points.append(Point(label, f"{what} {wanted}", found, outcome, margin))
    return points


def below(sample: Sample, other: Sample | float, statistic: Statistic = "mean") -> list[Point]:
    if isinstance(other, Sample):
        return within(sample - other, -np.inf, 0, statistic)
    return within(sample, -np.inf, other, statistic)


def above(sample: Sample, level: float, statistic: Statistic = "mean") -> list[Point]:
    return within(sample, level, np.inf, statistic)


def usually(indicator: Sample) -> list[Point]:
    """In more than half of the runs."""
    return above(indicator, 0.5, "share")


def relative(sample: Sample, other: Sample, statistic: Statistic = "mean") -> Sample:
    """The paired difference, as a fraction of the other's level."""
    name = f"relative gap of {sample.name} to {other.name}"
    if statistic == "mean":
        return sample.pair(other, name, lambda a, b: (a - b) / np.nanmean(b))
    return sample.pair(other, name, lambda a, b: a / b - 1)


def same(sample: Sample, other: Sample, statistic: Statistic = "mean") -> list[Point]:
    return within(relative(sample, other, statistic), -SAME, SAME, statistic)


def no_worse(sample: Sample, other: Sample, statistic: Statistic = "mean") -> list[Point]:
    return below(relative(sample, other, statistic), SAME, statistic)


@dataclass(frozen=True)
class Claim:
    """A claim without points, as when overrides leave out its range of x, is not reported."""

    id: str
    source: str
    statement: str
    points: list[Point]

    @property
    def verdict(self) -> str:
        outcomes = {point.outcome for point in self.points}
        if SUPPORTS in outcomes:
            return "replicated" if len(outcomes) == 1 else "partly"
        return "not replicated" if AGAINST in outcomes else "inconclusive"

    @property
    def weakest(self) -> Point:
        """The point least favourable to the claim, whose numbers are the ones reported."""
        order = (AGAINST, UNDECIDED, SUPPORTS)
        return min(self.points, key=lambda p: (order.index(p.outcome), round(p.margin, 9)))

    def labels(self, outcome: str) -> str:
        """The points with an outcome, named by their series too if the claim spans several."""
        names = {point.statistic for point in self.points}
        repeated = len({point.label for point in self.points}) < len(self.points)
        common = set.intersection(*(set(name.split()) for name in names))

        def label(point: Point) -> str:
            own = [word for word in point.statistic.split() if word not in common]
            return " ".join([*own, point.label]) if repeated else point.label

        return "; ".join(label(point) for point in self.points if point.outcome == outcome)
