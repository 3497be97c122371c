"""What the figures on augmented output weights share."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Annotated, Self

from pydantic import Field, model_validator

from augerr._arrays import Array
from augerr._network.output_weights import OutputLayer, Search
from augerr_experiments.claims import HIGH_SNR, LOW_SNR, Claim, Point, Sample, above, below
from augerr_experiments.estimates import Statistic
from augerr_experiments.settings import Passes, Whole, require_rows
from augerr_experiments.teachers import Networks, Problem

BOTH = ("mean", "median")


class RankCut(Networks):
    rank_cut: Annotated[float, Field(ge=1e-15, lt=1)]

    @model_validator(mode="after")
    def _enough_rows(self) -> Self:
        require_rows(self.n_train, self.n_hidden + 1)
        return self

    def layer(self, problem: Problem, weights: Array, sees_test: bool = True) -> OutputLayer:
        """Without the test inputs, Sy is Sx, and augmenting can only shrink."""
        unlabeled = problem.test.inputs if sees_test else problem.train_inputs
        return OutputLayer(weights, problem.train_inputs, problem.targets, unlabeled, self.rank_cut)


class Augmenting(RankCut):
    search: Search
    search_passes: Passes

    def augment(self, problem: Problem, weights: Array, sees_test: bool = True) -> Array:
        layer = self.layer(problem, weights, sees_test)
        return layer.by_substitution(weights, self.search, self.search_passes).weights


class Folds(Networks):
    n_folds: Annotated[Whole, Field(ge=2)]

    @model_validator(mode="after")
    def _folds_fit(self) -> Self:
        if self.n_folds > self.n_train:
            raise ValueError(f"n_folds={self.n_folds} exceeds n_train={self.n_train}. Lower it.")
        return self


def twice(
    id: str,
    source: str,
    statement: str,
    judge: Callable[[Statistic], list[Point]],
    robust: Statistic = "median",
) -> Iterator[Claim]:
    """A claim in the thesis's mean, which outliers can own, and again in a robust statistic."""
    yield Claim(id, source, f"{statement} (mean).", judge("mean"))
    yield Claim(f"{id}_robust", source, f"{statement} ({robust}).", judge(robust))


def wins_only_in_noise(ratio: Sample, source: str, wins: str, loses: str) -> Iterator[Claim]:
    at_low = partial(below, ratio.between(high=LOW_SNR), 1)
    yield from twice("wins_low", source, f"{wins} at small SNR", at_low)
    at_high = partial(above, ratio.between(HIGH_SNR), 1)
    yield from twice("loses_high", source, f"{loses} at large SNR", at_high)
