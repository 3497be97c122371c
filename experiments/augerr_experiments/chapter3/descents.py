"""Figure 3.13, descent on the augmented error, and §3.5.4, stopping on the augmented term."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from augerr._network.fold_descent import cross_validated_augmentation, shuffled_folds
from augerr._network.losses import augmented_term
from augerr._observers import FirstBelow, SteadyGrowth
from augerr_experiments.chapter3.layers import BOTH, Augmenting, Folds, twice, wins_only_in_noise
from augerr_experiments.claims import Claim, Results, below
from augerr_experiments.experiment import Block, Experiment, Values, along, ratios
from augerr_experiments.plotting.panels import ratio_drawing
from augerr_experiments.settings import Count
from augerr_experiments.teachers import Networks, problem_of

if TYPE_CHECKING:
    pass


LABELS = {
    "augmented_k_fold": "descent on the augmented error, k-fold",
    "augmented_loo": "descent on the augmented error, leave-one-out",
    "early_stopping": "plain descent stopped at the k-fold run's training error",
    "augmented": "augmented output weights (fig3_7)",
}


class FoldDescent(Augmenting, Folds):
    pass


def simulate_folds(settings: FoldDescent, block: Block) -> Iterator[Values]:
    problem = problem_of("grid", settings, block)
    solutions = {}
    for series, n_folds in {
        "augmented_k_fold": settings.n_folds,
        "augmented_loo": settings.n_train,
    }.items():
        folds = shuffled_folds(block.generators("grid shuffles"), settings.n_train, n_folds)
        objective = cross_validated_augmentation(problem.training, problem.test.inputs, folds)
        solutions[series] = objective.descend(problem.descent, problem.starts())
    level = problem.training.value(solutions["augmented_k_fold"])
    control = FirstBelow(level)
    solutions["descent"] = problem.train(control)
    solutions["early_stopping"] = np.where(np.isfinite(level)[..., None], control.weights, np.nan)
    solutions["augmented"] = settings.augment(problem, solutions["descent"])
    return ratios(settings.snr, problem.errors(solutions), "descent")


def fold_claims(settings: FoldDescent, results: Results) -> Iterator[Claim]:
    source, folded = "thesis §3.6", partial(below, results("augmented_k_fold"))
    subject = "Descent on the augmented error with k folds beats"
    yield from twice("beats_descent", source, f"{subject} plain descent", partial(folded, 1))
    rivals = {
        "augmented_loo": "the same with leave-one-out",
        "augmented": "the augmented output weights of figure 3.7",
    }
    for series, name in rivals.items():
        yield from twice(
            f"beats_{series}", source, f"{subject} {name}", partial(folded, results(series))
        )
    yield Claim(
        "beats_control",
        "our control",
        f"{subject} plain descent stopped at the same training error (median).",
        folded(results("early_stopping"), "median"),
    )


class TermStopping(Networks):
    patience: Count


def simulate_term(settings: TermStopping, block: Block) -> Iterator[Values]:
    problem = problem_of("grid", settings, block)
    term = augmented_term(problem.training, problem.test.inputs)
    looks = {"every": max(1, settings.passes // 40), "warm_up": settings.passes // 10}
    stop = SteadyGrowth(term.value, settings.patience, **looks)
    solutions = {"descent": problem.train(stop), "early_stopping": stop.weights}
    yield from ratios(settings.snr, problem.errors(solutions), "descent")
    yield from along(settings.snr, "early_stopping", "stopping_pass", stop.stopped_at)


def term_claims(settings: TermStopping, results: Results) -> Iterator[Claim]:
    rule = "Stopping on the augmented term"
    stopped = results("early_stopping")
    return wins_only_in_noise(stopped, "thesis §3.5.4", f"{rule} helps", f"{rule} hurts")


_draw_term = ratio_drawing(
    "gradient descent", BOTH, {"early_stopping": "stopped when the augmented term grows steadily"}
)

FIG3_13 = Experiment(
    FoldDescent,
    ratio_drawing("gradient descent", BOTH, LABELS),
    simulate_folds,
    fold_claims,
    chaotic=True,
    size=(9.6, 5),
)
STOP_ON_AUGMENTED_TERM = Experiment(
    TermStopping, _draw_term, simulate_term, term_claims, chaotic=True, size=(9, 4.6)
)
