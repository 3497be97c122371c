"""Figure 5.4: the mean error of the linear models that share a training error."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Self

import numpy as np
from pydantic import model_validator

from augerr._arrays import Array, dot, matvec, with_constant
from augerr._level_sets import decay_level_set, linear_level_set, linear_mean_rise
from augerr._linear.weight_decay import decay_spectrum
from augerr_experiments.chapter5.levels import Levels, draw_levels
from augerr_experiments.claims import Claim, Results, above, below
from augerr_experiments.experiment import Block, Curve, Experiment, Values, along
from augerr_experiments.settings import TrainRows, Weights, require_rows

if TYPE_CHECKING:
    pass


LABELS = {
    "uniform": "all models equally likely",
    "closed_form": "the same, in closed form",
    "weight_decay": "weight decay solution",
}


class LinearLevels(Levels):
    n_train: TrainRows
    n_weights: Weights

    @model_validator(mode="after")
    def _enough_rows(self) -> Self:
        require_rows(self.n_train, self.n_weights)
        return self

    @property
    def block_size(self) -> int:
        numbers = (len(self.excess) * self.n_models + self.n_train) * self.n_weights
        return max(1, min(100, 2_000_000 // numbers))


def level_errors(settings: LinearLevels, block: Block) -> tuple[Array, Array, dict[str, Array]]:
    """The least training error, the error there, and each rule's error (reps, levels)."""
    features = with_constant(block.normal("level inputs", settings.n_train, settings.n_weights - 1))
    target = 3 * block.normal("level target", settings.n_weights)
    clean = matvec(features, target)
    noise = np.sqrt(clean.var(axis=-1, keepdims=True) / settings.snr)
    fit = decay_spectrum(features).fit(
        clean + noise * block.normal("level noise", settings.n_train)
    )
    excess = fit.training_error[:, None] * np.array(settings.excess)
    normals = block.normal("level directions", (settings.n_models + 1) // 2, settings.n_weights)
    sampled = linear_level_set(fit, excess, normals) - target[:, None, None]
    decayed, least = decay_level_set(fit, excess) - target[:, None], fit.weights() - target
    rise = linear_mean_rise(fit.spectrum, excess, np.eye(settings.n_weights))
    errors = {
        "uniform": dot(sampled, sampled).mean(axis=-1),
        "closed_form": dot(least, least)[:, None] + rise,
        "weight_decay": dot(decayed, decayed),
    }
    return fit.training_error, dot(least, least), errors


def simulate(settings: LinearLevels, block: Block) -> Iterator[Values]:
    _, least, errors = level_errors(settings, block)
    for series, error in errors.items():
        # Weight decay reaches no level above the training error of zero weights.
        reached = np.isfinite(error.T) if series == "weight_decay" else None
        yield from along(settings.excess, series, "error_ratio", error.T / least, applies=reached)


def curves(settings: LinearLevels, block: Block) -> Iterator[Curve]:
    return settings.curves(*level_errors(settings, block.only(settings.run)))


def claims(settings: LinearLevels, results: Results) -> Iterator[Claim]:
    source, uniform = "thesis §5.4.1", results("uniform")
    yield Claim(
        "rises",
        source,
        "With all models equally likely, the mean error rises with the training error.",
        above(uniform.at(settings.excess[0]), 1) + above(uniform.steps(), 0),
    )
    yield Claim(
        "decay_helps",
        source,
        "A little weight decay lowers the error.",
        below(results("weight_decay").between(high=0.01), 1),
    )


FIG5_4 = Experiment(
    LinearLevels,
    draw_levels("generalization error", "mean", LABELS),
    simulate,
    claims,
    curves,
    x="excess",
    size=(9.5, 4.6),
)
