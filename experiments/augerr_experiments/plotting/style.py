"""One look for each method in every figure: Okabe and Ito's colours, and a marker and dash each."""

import zlib
from typing import Any, NamedTuple

BLACK, GREY, ORANGE, SKY = "#000000", "#8a8a8a", "#E69F00", "#56B4E9"
GREEN, BLUE, RED, PINK = "#009E73", "#0072B2", "#D55E00", "#CC79A7"
COLOURS = (BLUE, RED, GREEN, PINK, ORANGE, SKY, BLACK, GREY)
MARKERS = "os^DvP<X>*h"
DASHES = ("-", "--", "-.", ":")

RC: dict[str, Any] = {
    "pdf.fonttype": 42,
    "text.parse_math": False,  # a $ in a user's column name stays text
    "font.size": 9.5,
    "axes.titlesize": 10,
    "figure.titlesize": 11.5,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "axes.formatter.useoffset": False,
    "grid.color": "#e8e8e8",
    "axes.axisbelow": True,
    "lines.linewidth": 1.4,
    "lines.markersize": 4.5,
    "legend.frameon": False,
    "legend.handlelength": 3,
    "savefig.dpi": 120,
}


class Look(NamedTuple):
    label: str
    color: str
    marker: str
    linestyle: str


_SHARED = {
    "least_squares": Look("least squares", BLACK, "s", "--"),
    "augmented": Look("augmented", BLUE, "o", "-"),
    "augmented_loo": Look("augmented, leave-one-out", SKY, "^", "--"),
    "augmented_gcv": Look("augmented, generalized CV", PINK, "v", ":"),
    "augmented_k_fold": Look("augmented, k-fold", GREEN, "D", "-."),
    "two_parameters": Look("augmented, two parameters", GREEN, "D", "-"),
    "shrinkage_only": Look("shrinkage only (no test inputs)", GREY, "x", ":"),
    "weight_decay": Look("weight decay", RED, "s", "-."),
    "weight_decay_loo": Look("weight decay, leave-one-out", ORANGE, "<", "--"),
    "weight_decay_gcv": Look("weight decay, generalized CV", BLACK, ">", ":"),
    "early_stopping": Look("early stopping", ORANGE, "^", "--"),
    "early_stopping_n3": Look("early stopping, N/3", ORANGE, "^", "--"),
    "early_stopping_n6": Look("early stopping, N/6", PINK, "v", "--"),
    "mean_early_stopping_n3": Look("averaged early stopping, N/3", RED, "P", ":"),
    "mean_early_stopping_n6": Look("averaged early stopping, N/6", SKY, "X", ":"),
    "descent": Look("gradient descent", RED, "v", "--"),
    "training_error": Look("training error", BLACK, "s", "--"),
    "test_error": Look("test error", RED, "o", "-"),
    "target": Look("target", GREEN, "", "--"),
    "data": Look("training points", BLACK, "o", "none"),
    "hint_on_train": Look("hint on training inputs", BLUE, "o", "-"),
    "hint_on_test": Look("hint on test inputs", ORANGE, "^", "--"),
    "hint_on_random": Look("hint on random inputs", GREEN, "D", "-."),
    "hint_on_train_and_test": Look("hint on training and test inputs", PINK, "v", ":"),
    "all_runs": Look("hint objective", RED, "s", "-."),
    "direct": Look("direct descent", BLACK, "x", ":"),
    "importance_weighting": Look("importance weighting", ORANGE, "v", "--"),
    "plain": Look("plain descent", BLACK, "s", "--"),
    "filtered": Look("hint objective, filtered", GREEN, "D", "--"),
    "overtrains": Look("runs that overtrain", GREY, "x", ":"),
    "fit": Look("fit", RED, "", "-"),
    "uniform": Look("uniform", BLUE, "o", "-"),
    "closed_form": Look("closed form", BLACK, "x", ":"),
    "ridge_cv": Look("RidgeCV", RED, "s", "-."),
    "bayesian_ridge": Look("BayesianRidge", ORANGE, "^", "--"),
    "transductive_ridge": Look("TransductiveRidge", PINK, "*", "-"),
    "inductive_ridge": Look("TransductiveRidge without X_test", GREY, "x", ":"),
}


def look(series: str, position: int | None = None, label: str | None = None) -> dict[str, Any]:
    """Line properties. A series that no other figure shows takes them from its position."""
    at = zlib.crc32(series.encode()) if position is None else position
    own = Look(series.replace("_", " "), COLOURS[at % 8], MARKERS[at % 11], DASHES[at % 4])
    chosen = _SHARED.get(series, own)
    return chosen._replace(label=label or chosen.label)._asdict()
