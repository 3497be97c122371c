"""The pieces that most drawings are made of."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

from augerr_experiments.plotting.style import GREY, look

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

    from augerr_experiments.engine.run_folder import Stored

    Drawing = Callable[[Figure, Stored], None]

SNR = "signal-to-noise ratio"
ROWS = "training examples N"
TITLES = {
    "mean": "mean ± standard error",
    "median": "median ± standard error",
    "trimmed_mean": "10% trimmed mean",
}
_OFF_SCALE = 1000  # a ratio beyond this is printed, or one blown-up run would own the axis
_ERRORS = {"mean": "se", "median": "median_se"}


def grid(figure: Figure, rows: int, columns: int, sharey: bool = False) -> list[Axes]:
    return list(figure.subplots(rows, columns, squeeze=False, sharey=sharey).flat)


def plot_points(
    axes: Axes,
    stored: Stored,
    quantity: str,
    panel: str = "",
    statistic: str = "mean",
    labels: Mapping[str, str] | None = None,
) -> None:
    """A line with error bars for each series of a quantity."""
    for position, (series, rows) in enumerate(stored.points(quantity, panel).items()):
        spread: Any = rows[_ERRORS[statistic]].fillna(0) if statistic in _ERRORS else None
        if spread is not None and axes.get_yscale() == "log":
            # One outlier makes the standard error equal to the mean, and the bar endless.
            spread = [spread.clip(upper=0.6 * rows[statistic].abs()), spread]
        style = look(series, position, (labels or {}).get(series))
        axes.errorbar(rows.x, rows[statistic], spread, capsize=2, elinewidth=0.9, **style)


def plot_curves(
    axes: Axes, stored: Stored, panel: str = "", labels: Mapping[str, str] | None = None
) -> None:
    for position, (series, (x, y)) in enumerate(stored.lines(panel).items()):
        style = look(series, position, (labels or {}).get(series))
        if style["linestyle"] != "none" and x.size > 12:
            style["marker"] = ""
        axes.plot(x, y, **style)


def reference_line(axes: Axes, level: float = 1.0) -> None:
    axes.axhline(level, color=GREY, linewidth=0.9, zorder=1)


def plot_ratios(
    axes: Axes,
    stored: Stored,
    baseline: str,
    panel: str = "",
    statistic: str = "mean",
    labels: Mapping[str, str] | None = None,
) -> None:
    """Error ratios over the signal-to-noise ratio."""
    axes.set(xscale="log", yscale="log", xlabel=SNR, ylabel=f"test error / that of {baseline}")
    axes.set_title(TITLES[statistic])
    reference_line(axes)
    plot_points(axes, stored, "error_ratio", panel, statistic, labels)
    _mark_off_scale(axes, stored, panel, statistic)


def _mark_off_scale(axes: Axes, stored: Stored, panel: str, statistic: str) -> None:
    points = stored.points("error_ratio", panel)
    values = [y for rows in points.values() for y in rows[statistic] if y > 0]
    shown = [y for y in values if y <= _OFF_SCALE]
    if len(shown) in (0, len(values)):
        return
    top, lines = 5 * max(1, *shown), 0
    axes.set_ylim(min(1, *shown) / 1.5, top)
    for position, (series, rows) in enumerate(points.items()):
        beyond = rows[rows[statistic] > _OFF_SCALE]
        lines += not beyond.empty
        for x, y in zip(beyond.x, beyond[statistic], strict=True):
            axes.annotate(
                f"↑ {y:.0e}",
                (x, top),
                (0, -12 * lines),
                textcoords="offset points",
                ha="left" if x == rows.x.min() else "right",
                color=look(series, position)["color"],
            )


def ratio_drawing(
    baseline: str, statistics: tuple[str, ...] = ("mean",), labels: Mapping[str, str] | None = None
) -> Drawing:
    """The commonest figure: error ratios, with one panel for each statistic."""

    def draw(figure: Figure, stored: Stored) -> None:
        for axes, statistic in zip(grid(figure, 1, len(statistics)), statistics, strict=True):
            plot_ratios(axes, stored, baseline, "", statistic, labels)

    return draw
