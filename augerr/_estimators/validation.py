"""Input checks that the estimators share."""

from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np
from sklearn.utils.validation import check_is_fitted, validate_data

from augerr._arrays import Array


@dataclass(frozen=True)
class Unsliced:
    """Wraps a fit parameter, such as `X_test`, so that cross validation passes it on whole.

    scikit-learn slices any parameter that happens to have as many rows as `X`.
    """

    value: Any


def unwrapped(value: Any) -> Any:
    return value.value if isinstance(value, Unsliced) else value


def training_data(estimator: Any, X: Any, y: Any) -> tuple[Array, Array]:
    X, y = validate_data(estimator, X, y, dtype=np.float64, order="C", y_numeric=True)
    return X, np.asarray(y, dtype=np.float64)


def unlabeled_rows(estimator: Any, rows: Any, name: str) -> Array | None:
    """None, or rows with the training columns in the training order."""
    if (rows := unwrapped(rows)) is None:
        return None
    try:
        return np.asarray(validate_data(estimator, rows, dtype=np.float64, order="C", reset=False))
    except ValueError as error:
        raise ValueError(f"{name} does not match X. {error}") from None


def rows_to_predict(estimator: Any, X: Any) -> Array:
    check_is_fitted(estimator)
    return np.asarray(validate_data(estimator, X, dtype=np.float64, order="C", reset=False))


def fixed_alphas(value: Any) -> tuple[float, float] | None:
    """(α1, α2) from a finite number or a pair of them, and None from anything else."""
    pair = tuple(value) if isinstance(value, tuple | list | np.ndarray) else (value, value)
    if len(pair) == 2 and all(isinstance(a, Real) and np.isfinite(float(a)) for a in pair):
        return float(pair[0]), float(pair[1])
    return None


def require(condition: bool, name: str, value: Any, wanted: str) -> None:
    if not condition:
        raise ValueError(f"{name} must be {wanted}, not {value!r}.")
