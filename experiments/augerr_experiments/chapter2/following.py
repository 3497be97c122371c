"""Figure 2.1: does the augmented error follow the test error as a network overtrains?"""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from augerr._network.losses import augmented_objective
from augerr._observers import Score
from augerr_experiments.claims import Claim, Results, usually
from augerr_experiments.overtraining import Following, OneRun
from augerr_experiments.teachers import Problem

if TYPE_CHECKING:
    pass


def estimates(problem: Problem) -> dict[str, Score]:
    return {"augmented": augmented_objective(problem.training, problem.test.inputs).value}


def claims(settings: OneRun, results: Results) -> Iterator[Claim]:
    yield Claim(
        "follows",
        "thesis figure 2.1",
        "When a network overtrains, the augmented error usually rises with the test error.",
        usually(results("augmented", "share")),
    )


FIG2_1 = Following("uniform", estimates, {"augmented": "augmented error, α = 1"}).experiment(claims)
