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
    points = stored.points("error_ratio", panel).values()
    cells = [cell for rows in points for cell in zip(rows.x, rows[statistic], strict=True)]
    shown = [y for _, y in cells if 0 < y <= _OFF_SCALE]
    if shown and any(y > _OFF_SCALE for _, y in cells):
        top = 3 * max(1, *shown)
        axes.set_ylim(min(1, *shown) / 1.5, top)
        for x in {x for x, y in cells if y > _OFF_SCALE}:
            text = ", ".join(f"{y:.0e}" for own, y in cells if own == x and y > _OFF_SCALE)
            side = "left" if x == min(cells)[0] else "right"
            axes.text(
                x, top / 1.05, f"↑ {text}", ha=side, va="top", fontsize=8, backgroundcolor="white"
            )


def ratio_drawing(
    baseline: str, statistics: tuple[str, ...] = ("mean",), labels: Mapping[str, str] | None = None
) -> Drawing:
    """The commonest figure: error ratios, with one panel for each statistic."""

    def draw(figure: Figure, stored: Stored) -> None:
        for axes, statistic in zip(grid(figure, 1, len(statistics)), statistics, strict=True):
            plot_ratios(axes, stored, baseline, "", statistic, labels)

    return draw
