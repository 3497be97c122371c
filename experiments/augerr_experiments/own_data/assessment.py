"""How far to trust a model on a user's rows."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.utils.validation import has_fit_parameter

from augerr_experiments.api.arrays import Array, mean_square
from augerr_experiments.api.errors import UserError
from augerr_experiments.api.method import Task
from augerr_experiments.api.vocabulary import amount, listed
from augerr_experiments.own_data.ordering import Ordering, folds

_MOST_ROWS, _MOST_NUMBERS, _MOST_UNLABELED = 5000, 2_000_000, 200
"""Cross validation uses a sample of a larger table, so that it never costs more than the fit."""
_NAMED_COLUMNS, _LEAST_IMPORTANCE = 5, 0.05


class Sample(NamedTuple):
    """The rows for cross validation, in a random order."""

    inputs: Array
    targets: Array
    unlabeled: Array
    ordering: Ordering
    n_labeled: int
    """In the whole table."""


def sample_of(task: Task, ordering: Ordering) -> Sample:
    rng = np.random.default_rng(0)
    most = max(100, min(_MOST_ROWS, _MOST_NUMBERS // task.inputs.shape[1]))
    rows = rng.permutation(len(task.targets))[:most]
    others = rng.permutation(len(task.test_inputs))[: min(most, _MOST_UNLABELED)]
    return Sample(
        task.inputs[rows],
        task.targets[rows],
        task.test_inputs[others],
        ordering._replace(keys=ordering.keys[rows]),
        len(task.targets),
    )


def far_outside(task: Task, is_measurement: Array) -> Array:
    """Rows that leave a measurement's labeled range by over half of it, or have a new category."""
    low, high = task.inputs.min(axis=0), task.inputs.max(axis=0)
    reach = np.where(is_measurement, (high - low) / 2, 0)
    return np.asarray(
        ((task.test_inputs < low - reach) | (task.test_inputs > high + reach)).any(axis=1)
    )


def _fold_predictions(estimator: Any, task: Task, n_held_out: int, is_class: bool) -> Array:
    """The first of the task's test rows are those held out."""
    model = clone(estimator)
    if is_class and np.ptp(task.targets) == 0:
        return np.full(n_held_out, task.targets[0])
    if has_fit_parameter(model, "X_test"):
        model.fit(task.inputs, task.targets, X_test=task.test_inputs)
    else:
        model.fit(task.inputs, task.targets)
    if not is_class:
        return np.asarray(model.predict(task.test_inputs)[:n_held_out])
    classes = getattr(model, "classes_", np.arange(2))
    return np.asarray(classes[model.predict_proba(task.test_inputs)[:n_held_out].argmax(axis=1)])


def cross_validated(estimator: Any, sample: Sample, is_class: bool) -> str:
    """A sentence on the error of held-out rows, beside that of ignoring the inputs."""
    inputs, targets, others, ordering, n_labeled = sample
    results = []
    for kept, held_out in folds(ordering):
        part = Task(inputs[kept], targets[kept], np.concatenate([inputs[held_out], others]))
        try:
            predicted = _fold_predictions(estimator, part, len(held_out), is_class)
        except (UserError, ValueError) as fault:
            return f"There is no cross-validated error: a fit to {len(kept)} rows failed. {fault}"
        plain = np.bincount(part.targets.astype(int)).argmax() if is_class else part.targets.mean()
        results.append([targets[held_out], predicted, np.full(len(held_out), plain)])
    wanted, *predictions = np.concatenate(results, axis=1)
    if n_failed := int((~np.isfinite(predictions[0])).sum()):
        return f"There is no cross-validated error, because {n_failed} predictions were not finite."

    scope = f" on {len(targets):,} of the rows" if len(targets) < n_labeled else ""
    if is_class:
        error, plain_error = (float(np.mean(predicted != wanted)) for predicted in predictions)
        sentence = (
            f"Cross-validated share of wrong classes{scope}: {error:.0%}, against "
            f"{plain_error:.0%} for always the commonest class."
        )
    else:
        error, plain_error = (float(np.sqrt(mean_square(found - wanted))) for found in predictions)
        sentence = (
            f"Cross-validated root-mean-square error{scope}: {amount(error)}, against "
            f"{amount(plain_error)} for predicting the mean."
        )
    return sentence if error < plain_error else f"{sentence} The inputs do not help."


def important_columns(importance: pd.Series, model: str) -> str:
    leading = importance[importance >= _LEAST_IMPORTANCE].nlargest(_NAMED_COLUMNS)
    if leading.empty:
        return f"No single column matters much to {model}."
    shares = listed([f"{name} ({share:.0%})" for name, share in leading.items()])
    return f"The columns that matter most to {model} are {shares}."
