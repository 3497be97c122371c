"""Figures 2.7 to 2.9: the augmented solution against weight decay, cross validation and itself."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from augerr_experiments.chapter2.problem import Linear, Problem, Stopping, comparing
from augerr_experiments.claims import (
    HIGH_SNR,
    LOW_SNR,
    Claim,
    Results,
    above,
    below,
    no_worse,
    same,
)
from augerr_experiments.experiment import Block, Experiment, Values
from augerr_experiments.plotting.panels import grid, plot_ratios, ratio_drawing
from augerr_experiments.plotting.style import look

if TYPE_CHECKING:
    pass


if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from augerr_experiments.engine.run_folder import Stored

draw = ratio_drawing("least squares")


def decay_claims(settings: Linear, results: Results) -> Iterator[Claim]:
    source, augmented, decay = "thesis §2.5.4", results("augmented"), results("weight_decay")
    statement = "The augmented solution beats least squares at every SNR."
    yield Claim("always_better", source, statement, below(augmented, 1))
    yield Claim(
        "beats_decay",
        source,
        "At large SNR the augmented solution beats weight decay.",
        below(augmented.between(HIGH_SNR), decay),
    )
    yield Claim(
        "decay_can_hurt",
        source,
        "At large SNR weight decay is worse than least squares.",
        above(decay.between(HIGH_SNR), 1),
    )
    yield Claim(
        "as_good_as_decay",
        "thesis §1.4.1",
        "The augmented solution is at least as good as weight decay at every SNR.",
        no_worse(augmented, decay),
    )


def validation_claims(settings: Linear, results: Results) -> Iterator[Claim]:
    source, decay, decay_loo = "thesis §2.5.5", results("weight_decay"), results("weight_decay_loo")
    yield Claim(
        "substitution_better",
        source,
        "For the augmented solution, substitution beats cross validation at every SNR.",
        below(results("augmented"), results("augmented_loo")),
    )
    yield Claim(
        "decay_low_snr",
        source,
        "For weight decay, cross validation beats substitution at small SNR.",
        below(decay_loo.between(high=LOW_SNR), decay),
    )
    yield Claim(
        "decay_high_snr",
        source,
        "For weight decay, substitution beats cross validation at large SNR.",
        below(decay.between(HIGH_SNR), decay_loo),
    )
    yield Claim(
        "generalized_alike",
        source,
        "Generalized and ordinary cross validation perform alike.",
        same(results("augmented_gcv"), results("augmented_loo"))
        + same(results("weight_decay_gcv"), decay_loo),
    )


def draw_validation(figure: Figure, stored: Stored) -> None:
    for axes, method in zip(grid(figure, 1, 2), ("augmented", "weight_decay"), strict=True):
        own = replace(stored, summary=stored.summary[stored.summary.series.str.startswith(method)])
        plot_ratios(
            axes, own, "least squares", labels={method: f"{look(method)['label']}, substitution"}
        )


def simulate_pair(settings: Stopping, block: Block) -> Iterator[Values]:
    problem = Problem.of(settings, block)
    solutions = problem.solutions(["two_parameters", "shrinkage_only", "augmented", "weight_decay"])
    solutions["early_stopping_n3"] = problem.stopped(3, settings.passes)[..., 0, :]
    return problem.compare(solutions)


def pair_claims(settings: Stopping, results: Results) -> Iterator[Claim]:
    pair = results("two_parameters")
    rivals = {
        "augmented": "one parameter",
        "weight_decay": "weight decay",
        "early_stopping_n3": "early stopping",
    }
    for series, name in rivals.items():
        statement = f"Two parameters beat {name} at every SNR."
        yield Claim(f"beats_{series}", "thesis §2.6.1", statement, below(pair, results(series)))
    yield Claim(
        "test_inputs_add",
        "our control",
        "The test inputs add to what shrinkage alone achieves.",
        below(pair, results("shrinkage_only")),
    )


_VALIDATED = [f"{m}{rule}" for m in ("augmented", "weight_decay") for rule in ("", "_loo", "_gcv")]

FIG2_7 = Experiment(Linear, draw, comparing(["augmented", "weight_decay"]), decay_claims)
FIG2_8 = Experiment(
    Linear, draw_validation, comparing(_VALIDATED), validation_claims, size=(9.5, 4.8)
)
FIG2_9 = Experiment(Stopping, draw, simulate_pair, pair_claims, size=(7.5, 5.2))
