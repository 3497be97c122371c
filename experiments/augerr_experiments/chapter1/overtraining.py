"""Figure 1.3: overtraining."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from augerr_experiments.claims import Claim, Results, below, usually
from augerr_experiments.overtraining import Following, OneRun

if TYPE_CHECKING:
    pass


def claims(settings: OneRun, results: Results) -> Iterator[Claim]:
    yield Claim(
        "overtrains",
        "thesis §1.1",
        "With noisy targets the test error usually rises again as training goes on.",
        usually(results("overtrains", "share")),
    )
    yield Claim(
        "training_error_falls",
        "thesis §1.1",
        "Meanwhile the training error does not rise.",
        below(results("training_error", "share"), 0.5, "share"),
    )


FIG1_3 = Following("uniform", lambda problem: {}, {}).experiment(claims)
