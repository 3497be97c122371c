"""The network estimator."""

from collections.abc import Sequence
from numbers import Integral
from typing import Any, Literal, Self, get_args

import numpy as np
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils import check_random_state

from augerr._arrays import Array
from augerr._descent import Descent
from augerr._estimators import validation
from augerr._hints import Hint, InvarianceHint, hint_term
from augerr._linear.columns import column_moments
from augerr._network.fold_descent import FittedTerm, FoldObjective, augmented_halves, shuffled_folds
from augerr._network.hint_estimate import hint_estimate
from augerr._network.losses import LossTerm, augmented_term
from augerr._network.model import Inputs, predict
from augerr._network.objective import Term, WeightedSum
from augerr._network.output_weights import OutputLayer
from augerr._network.units import Units
from augerr._observers import Least, SteadyGrowth

Augmentation = Literal["substitution", "loo", "k_fold", "descent"]
Stopping = Literal["last", "validation", "augmented_term", "hint_estimate"]

_FOLDS = 10
_MAX_ROWS_FOR_LOO = 2000
# The folds cannot see the pole of the solution on all rows, so no direction may more than double.
_LEAST_DENOMINATOR = 0.5


class NetworkRegressor(RegressorMixin, BaseEstimator):
    """The one-hidden-layer tanh network (3.1), trained by adaptive full-batch descent.

    hints: hints in the raw units, added to the training error as in (4.5).
    augmentation: what `X_test` is used for. "substitution", "loo" and "k_fold" augment the output
        weights after training (§3.3, §3.4). "descent" trains on the augmented error with fitted
        parameters (§3.6), and a number or a pair does so with fixed ones. None does nothing.
    stopping: the pass to keep. "last"; the least error on a "validation" third of the rows; steady
        growth of the "augmented_term" (§3.5.4); or the least "hint_estimate" (4.14).
    undo_bad_steps: False is the thesis's descent, which can blow up.

    After `fit` it has `weights_` (in standardised units), `stopped_at_` and `alpha_`.
    """

    def __init__(
        self,
        n_hidden: int = 10,
        *,
        hints: Sequence[Hint] | None = None,
        augmentation: Augmentation | float | tuple[float, float] | None = "substitution",
        stopping: Stopping = "last",
        passes: int = 2000,
        undo_bad_steps: bool = True,
        random_state: Any = None,
    ) -> None:
        self.n_hidden = n_hidden
        self.hints = hints
        self.augmentation = augmentation
        self.stopping = stopping
        self.passes = passes
        self.undo_bad_steps = undo_bad_steps
        self.random_state = random_state

    def fit(self, X: Any, y: Any, X_test: Any = None) -> Self:
        self._check_parameters()
        X, y = validation.training_data(self, X, y)
        unlabeled = validation.unlabeled_rows(self, X_test, "X_test")
        rng = np.random.default_rng(check_random_state(self.random_state).randint(2**31 - 1))
        (mean,), (spread,) = column_moments(X)
        target_mean, target_spread = (moment.item() for moment in column_moments(y[:, None]))
        units = Units(mean, np.where(spread > 0, spread, 1.0), target_mean, target_spread or 1.0)
        everything = LossTerm(units.inputs(X), units.targets(y))
        test = None if unlabeled is None else units.inputs(unlabeled)
        start = self._start(rng, spread > 0)
        weights = self._train(everything, test, units, start, rng)
        if test and self._rule in ("substitution", "loo", "k_fold"):
            weights = self._augment(weights, everything, test, rng)
        self.weights_, self._units = weights, units
        return self

    def predict(self, X: Any) -> Array:
        rows = validation.rows_to_predict(self, X)
        return self._units.raw_targets(predict(self.weights_, self._units.inputs(rows)))

    @property
    def _rule(self) -> str | None:
        return self.augmentation if isinstance(self.augmentation, str) else None

    def _check_parameters(self) -> None:
        require, hints = validation.require, self.hints or []
        for name in ("n_hidden", "passes"):
            value = getattr(self, name)
            require(
                isinstance(value, Integral) and int(value) > 0, name, value, "a positive integer"
            )
        are_hints = isinstance(hints, Sequence) and all(isinstance(hint, Hint) for hint in hints)
        require(are_hints, "hints", hints, "a list of hints, such as [Evenness()]")
        require(
            self.stopping in get_args(Stopping),
            "stopping",
            self.stopping,
            f"one of {get_args(Stopping)}",
        )
        is_known = self._rule in get_args(Augmentation) or self.augmentation is None
        wanted = f"one of {get_args(Augmentation)}, a number, a pair or None"
        require(
            is_known or bool(validation.fixed_alphas(self.augmentation)),
            "augmentation",
            self.augmentation,
            wanted,
        )
        if self._rule == "descent" and any(hint.weight == "cv" for hint in hints):
            raise ValueError('Fit either the hints\' weights or augmentation="descent", not both.')

    def _start(self, rng: np.random.Generator, varies: Array) -> Array:
        """Larger than the thesis's start, from which standardised inputs stay linear too long.

        A column that is constant in training starts at zero, where no gradient moves it.
        """
        spread = np.concatenate([[1.0], varies / np.sqrt(max(varies.sum(), 1))])
        input_weights = spread * rng.standard_normal((self.n_hidden, spread.size))
        return np.concatenate(
            [0.01 * rng.standard_normal(self.n_hidden + 1), input_weights.ravel()]
        )

    def _train(
        self,
        training: LossTerm,
        test: Inputs | None,
        units: Units,
        start: Array,
        rng: np.random.Generator,
    ) -> Array:
        stop: Least | SteadyGrowth | None = None
        if self.stopping == "validation":
            training, held_out = _split(training, rng)
            stop = Least(held_out.value)
        sets = _input_sets(training.inputs, test, rng)
        hints = [
            (hint, hint_term(hint, _needed(sets, hint.on), units)) for hint in self.hints or []
        ]
        if self.stopping == "augmented_term":
            stop = SteadyGrowth(augmented_term(training, _needed(sets, "test")).value)
        elif self.stopping == "hint_estimate":
            invariances = [term for hint, term in hints if isinstance(hint, InvarianceHint)]
            if not invariances:
                raise ValueError('stopping="hint_estimate" needs an invariance among the hints.')
            stop = Least(hint_estimate(training, invariances, mean_term=True).value)

        terms: list[tuple[float, Term]] = [(1.0, training)]
        terms += [(hint.weight, term) for hint, term in hints if hint.weight != "cv"]
        fitted = [FittedTerm(t, "train" in hint.on) for hint, t in hints if hint.weight == "cv"]
        self.alpha_ = (0.0, 0.0)
        if test and (fixed := validation.fixed_alphas(self.augmentation)):
            self.alpha_ = fixed
            terms += augmented_term(training, test, *fixed).terms
        descent, observers = Descent(self.passes, self.undo_bad_steps), [stop] if stop else []
        fits_alphas = test is not None and self._rule == "descent"
        if test and fits_alphas:
            fitted = augmented_halves(training, test)
        if fitted:
            n_rows = len(training.inputs.points)
            folds = (labels[0] for labels in shuffled_folds([rng], n_rows, min(_FOLDS, n_rows)))
            objective = FoldObjective(WeightedSum(terms), fitted, folds, hints=not fits_alphas)
            weights = objective.descend(descent, start, observers)
            if fits_alphas:
                self.alpha_ = float(objective.term_weights[0]), -float(objective.term_weights[1])
        else:
            weights = descent.run(WeightedSum(terms), start, observers)
        self.stopped_at_ = int(stop.stopped_at) if stop else self.passes
        weights = stop.weights if stop else weights
        if not np.abs(weights).max() < 1e20:
            raise ValueError(
                "Training blew up. Set undo_bad_steps=True, or move a fixed augmentation towards 0."
            )
        return weights

    def _augment(
        self, weights: Array, training: LossTerm, test: Inputs, rng: np.random.Generator
    ) -> Array:
        targets = np.asarray(training.targets)
        layer = OutputLayer(weights, training.inputs, targets, test, floor=_LEAST_DENOMINATOR)
        n_rows = len(training.inputs.points)
        if self._rule == "substitution":
            augmented = layer.by_substitution(weights)
        elif self._rule == "loo" and n_rows > _MAX_ROWS_FOR_LOO:
            raise ValueError(
                f'augmentation="loo" takes up to {_MAX_ROWS_FOR_LOO} rows; use "k_fold".'
            )
        else:
            folds = rng.permutation(n_rows) % (n_rows if self._rule == "loo" else _FOLDS)
            augmented = layer.by_cross_validation(weights, folds)
        self.alpha_ = float(augmented.alpha1), float(augmented.alpha2)
        return augmented.weights


def _split(rows: LossTerm, rng: np.random.Generator) -> tuple[LossTerm, LossTerm]:
    points, targets = rows.inputs.points, np.asarray(rows.targets)
    if len(points) < 3:
        raise ValueError(f'stopping="validation" needs 3 rows or more; n_samples={len(points)}.')
    parts = np.split(rng.permutation(len(points)), [len(points) // 3])
    held_out, kept = (LossTerm(Inputs(points[part]), targets[part]) for part in parts)
    return kept, held_out


def _input_sets(train: Inputs, test: Inputs | None, rng: np.random.Generator) -> dict[str, Inputs]:
    """The sets of §4.1. Random inputs are normal, with the known rows' mean and spread."""
    sets = {"train": train}
    known = np.concatenate([train.points, test.points]) if test else train.points
    if test:
        sets |= {"test": test, "train_and_test": Inputs(known)}
    shape = max(50, len(train.points)), known.shape[1]
    return sets | {"random": Inputs(rng.normal(known.mean(axis=0), known.std(axis=0), shape))}


def _needed(sets: dict[str, Inputs], name: str) -> Inputs:
    if name not in sets:
        raise ValueError("A hint or the stopping rule needs the test inputs. Pass X_test to fit.")
    return sets[name]
