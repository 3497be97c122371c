"""Turn a drawing into PNG and PDF bytes that are the same on every run."""

import io
import textwrap
import warnings
from collections.abc import Callable
from typing import Any

import matplotlib.style
import numpy as np
from matplotlib.artist import Artist
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.ticker import (
    FixedLocator,
    FuncFormatter,
    LogLocator,
    MaxNLocator,
    NullFormatter,
    NullLocator,
)

from augerr_experiments.engine.run_folder import Stored
from augerr_experiments.experiment import Experiment
from augerr_experiments.plotting.style import RC

_NO_METADATA = {
    "png": {"Software": None},
    "pdf": {"Creator": None, "Producer": None, "CreationDate": None},
}


def plain_log_ticks(axis: Axis) -> None:
    """Label a logarithmic axis with plain numbers, however short or long it is."""
    decades = np.ptp(np.log10(axis.get_view_interval()))
    if isinstance(axis.get_major_locator(), FixedLocator):
        axis.set_minor_locator(NullLocator())  # the drawing chose its own ticks
        return
    if decades < 2.5:
        subs = (1, 2, 5) if decades > 1.2 else (1, 1.5, 2, 3, 5, 7)
        axis.set_major_locator(
            LogLocator(subs=subs) if decades > 0.5 else MaxNLocator(7, steps=[1, 2, 5, 10])
        )
    axis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:g}"))
    axis.set_minor_formatter(NullFormatter())
    axis.set_tick_params(which="minor", length=0)


def _finish(figure: Figure, title: str) -> None:
    width = figure.get_figwidth()
    figure.suptitle(textwrap.fill(title, int(10.5 * width)))
    legend: dict[str, Artist] = {}
    for axes in figure.axes:
        for axis in (axes.xaxis, axes.yaxis):
            if axis.get_scale() == "log":
                plain_log_ticks(axis)
        if axes.get_legend() is None:
            handles, labels = axes.get_legend_handles_labels()
            legend.update(zip(labels, handles, strict=True))
    if legend:
        # One legend, below the axes, can cover no data.
        fitting = max(1, int(width / (0.75 + 0.072 * max(map(len, legend)))))
        columns = -(-len(legend) // -(-len(legend) // fitting))
        place: Any = "outside lower center"  # valid, but missing from matplotlib's types
        figure.legend(legend.values(), legend, loc=place, ncols=columns)


def render(
    draw: Callable[[Figure], None], title: str, size: tuple[float, float], kinds: tuple[str, ...]
) -> list[bytes]:
    with matplotlib.style.context(["default", RC]), warnings.catch_warnings():
        # A user's script that the font lacks, or an axis that a tiny run leaves empty.
        warnings.simplefilter("ignore", UserWarning)
        figure = Figure(figsize=size, layout="constrained")
        draw(figure)
        _finish(figure, title)
        contents = []
        for kind in kinds:
            buffer = io.BytesIO()
            figure.savefig(buffer, format=kind, metadata=_NO_METADATA[kind])
            figure.set_layout_engine("none")  # the layout is the slow part, and is now done
            contents.append(buffer.getvalue())
    return contents


def pictures(experiment: Experiment[Any], stored: Stored) -> dict[str, bytes]:
    run = stored.run
    name = run["experiment"] + ("" if run["variant"] == "default" else f" ({run['variant']})")
    png, pdf = render(
        lambda figure: experiment.draw(figure, stored),
        f"{name}: {run['title']}",
        experiment.size,
        ("png", "pdf"),
    )
    return {"figure.png": png, "figure.pdf": pdf}
