"""From a DataFrame's columns to numbers."""

import re
import warnings
from typing import Any, Literal, NamedTuple, Self

import numpy as np
import pandas as pd
from pandas.api import types
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.preprocessing import OneHotEncoder
from sklearn.utils.validation import check_array, check_is_fitted

from augerr._core.arrays import Array

MAX_CATEGORIES = 20
MAX_INPUTS, MAX_NUMBERS = 5000, 100_000_000
"""These count the columns that categories expand to."""
_IDENTIFIER = re.compile(
    r"(?i:|unnamed: \d+|#|(.*[ _.-])?(id|uuid|key)|id[ _.-].*|index|idx|n[or]\.?"
    r"|(row|case|record|obs|serial|sr\.?|s\.?)[ _.]?(n[or]\.?|num(ber)?|names?)?)"
    r"|\w*[a-z](Id|ID)"
)
_NUMBERS = {"integer", "floating", "mixed-integer-float", "boolean", "decimal", "empty"}
_MOMENTS = {"datetime64", "datetime", "date", "period"}
Kind = Literal["number", "date", "text"]


def _as_frame(X: Any) -> pd.DataFrame:
    if not isinstance(X, pd.DataFrame):
        return pd.DataFrame(check_array(X, dtype=None, ensure_all_finite=False))
    if not X.columns.is_unique:
        raise ValueError(
            f"Two columns are named {X.columns[X.columns.duplicated()][0]!r}. Rename one."
        )
    return X


def _kind_of(column: pd.Series) -> Kind:
    inferred = types.infer_dtype(column, skipna=True)
    if inferred in _NUMBERS or inferred.startswith("timedelta"):
        return "number"
    return "date" if inferred in _MOMENTS else "text"


def _days(column: pd.Series) -> pd.Series:
    if isinstance(column.dtype, pd.PeriodDtype):
        column = column.dt.to_timestamp()
    moments = pd.to_datetime(column, utc=True).dt.tz_localize(None).dt.as_unit("us")
    return pd.Series((moments.to_numpy() - np.datetime64(0, "us")) / np.timedelta64(1, "D"))


def _values(column: pd.Series, kind: Kind) -> Array:
    """The column as (rows, 1): numbers with NaN for a gap, or text with "" for one."""
    if kind == "text":
        if types.is_float_dtype(column):  # a gap turns whole numbers into floats
            column = column.convert_dtypes()
        texts = column.astype(object).where(column.notna(), "").map(str)
        return texts.to_numpy(dtype=object)[:, None]
    if column.isna().all():
        return np.full((len(column), 1), np.nan)
    if _kind_of(column) != kind:
        raise ValueError(
            f"Column {column.name!r} held a {kind} in fit, and now holds something else."
        )
    if kind == "date":
        column = _days(column)
    elif types.infer_dtype(column, skipna=True).startswith("timedelta"):
        column = pd.to_timedelta(column) / pd.Timedelta(days=1)
    numbers = column.to_numpy(dtype=float, na_value=np.nan)[:, None]
    if np.isinf(numbers).any():
        raise ValueError(f"Column {column.name!r} holds infinity. Use a number, or leave it empty.")
    return numbers


def _is_identifier(column: pd.Series, kind: Kind, labeled: Array) -> bool:
    """Whether it only tells the rows apart: by its name, or as text that never repeats."""
    is_named = isinstance(column.name, str) and _IDENTIFIER.fullmatch(column.name.strip())
    if kind == "date" or not (is_named or kind == "text") or not column[labeled].is_unique:
        return False
    if kind == "text":
        return bool(is_named) or column.nunique() > 0.9 * column.count()
    numbers = _values(column[labeled], kind)
    return bool(np.all(numbers == np.round(numbers)))


class _Coding(NamedTuple):
    kind: Kind
    width: int
    note: str
    categories: OneHotEncoder | None = None
    median: float = np.nan

    @classmethod
    def of(cls, column: pd.Series, kind: Kind) -> "_Coding":
        values, n_empty, notes = _values(column, kind), int(column.isna().sum()), []
        cells = "1 empty cell" if n_empty == 1 else f"{n_empty} empty cells"
        if kind == "text":
            encoder = OneHotEncoder(
                drop="if_binary",
                max_categories=MAX_CATEGORIES,
                handle_unknown="ignore",
                sparse_output=False,
            ).fit(values)
            notes.append(f"text, with {column.nunique()} categories")
            if len(encoder.categories_[0]) > MAX_CATEGORIES:
                notes.append(f"all but the {MAX_CATEGORIES - 1} commonest count as one")
            if n_empty:
                notes.append(f"one more category has the {cells}")
            return cls(kind, len(encoder.get_feature_names_out()), "; ".join(notes), encoder)
        median = float(np.nanmedian(values))
        if kind == "date":
            notes.append("dates, as days")
        if n_empty and kind == "date":
            notes.append(f"{cells} filled with the median")
        elif n_empty:
            notes.append(f"{cells} filled with the median, {median:g}")
        return cls(kind, 1, "; ".join(notes), median=median)

    def apply(self, column: pd.Series) -> Array:
        values = _values(column, self.kind)
        if self.categories is None:
            return np.where(np.isnan(values), self.median, values)
        with warnings.catch_warnings():  # a new category is all zeros, as the manual says
            warnings.filterwarnings("ignore", "Found unknown categories")
            return np.asarray(self.categories.transform(values))


class TableEncoder(TransformerMixin, BaseEstimator):
    """Turn a DataFrame into finite numbers, as `TableRegressor` and `TableClassifier` do.

    Dates become days, and a gap among numbers becomes their median. Text becomes a column of 0
    and 1 for each of up to 20 categories, of which an empty cell is one. A column is left out if
    it is empty in the labeled rows.

    Parameters
    ----------
    drop_identifiers : bool
        Leave out a column that only tells the rows apart.

    Attributes
    ----------
    origins_ : list
        For each column of the output, the name of the column that it comes from.
    is_measurement_ : ndarray of bool
        For each column of the output, whether it is a number or a date, and not a category.
    notes_ : dict
        What was done with each column that is not plain numbers.

    Examples
    --------
    >>> table = pd.DataFrame({"size": [1, None, 3], "town": ["Ely", "Rye", "Ely"]})
    >>> TableEncoder().fit_transform(table).tolist()
    [[1.0, 0.0], [2.0, 1.0], [3.0, 0.0]]
    """

    def __init__(self, *, drop_identifiers: bool = True) -> None:
        self.drop_identifiers = drop_identifiers

    def fit(self, X: Any, y: Any = None) -> Self:
        """Learn from all the rows. `y` only says which of them are labeled."""
        table = _as_frame(X)
        labeled = np.ones(len(table), bool) if y is None else ~pd.isna(np.asarray(y))
        self.n_features_in_, self._columns = table.shape[1], table.columns
        self._codings: dict[Any, _Coding] = {}
        self.notes_ = {}
        for name, column in table.items():
            kind = _kind_of(column)
            if column[labeled].isna().all():
                self.notes_[name] = "left out, as it is empty"
            elif self.drop_identifiers and _is_identifier(column, kind, labeled):
                self.notes_[name] = "left out, as it only tells the rows apart"
            else:
                coding = self._codings[name] = _Coding.of(column, kind)
                if coding.note:
                    self.notes_[name] = coding.note
        self.origins_ = []
        for name, coding in self._codings.items():
            self.origins_ += [name] * coding.width
        self.is_measurement_ = np.array(
            [self._codings[name].kind != "text" for name in self.origins_]
        )
        if not self.origins_:
            reasons = "; ".join(f"{name}: {note}" for name, note in self.notes_.items())
            raise ValueError(f"The table has no usable input column ({reasons}).")
        return self

    def _refuse_size(self, n_rows: int) -> None:
        width = len(self.origins_)
        has_expanded = width > max(MAX_INPUTS, self.n_features_in_)
        if has_expanded or n_rows * width > MAX_NUMBERS:
            raise ValueError(
                f"With a column for each category, the {n_rows:,} rows have {width:,} inputs. The "
                f"limits are {MAX_INPUTS:,} inputs and {MAX_NUMBERS:,} numbers. Use fewer columns."
            )

    def transform(self, X: Any) -> Array:
        """The numbers (rows, inputs). A DataFrame's columns are matched by name."""
        check_is_fitted(self)
        table = _as_frame(X)
        if not isinstance(X, pd.DataFrame) or isinstance(self._columns, pd.RangeIndex):
            if table.shape[1] != self.n_features_in_:
                raise ValueError(
                    f"X has {table.shape[1]} features, but {type(self).__name__} is expecting "
                    f"{self.n_features_in_} features as input."
                )
            table = table.set_axis(self._columns, axis=1)
        if lacking := [name for name in self._codings if name not in table]:
            raise ValueError(f"The table lacks the column {lacking[0]!r}, which it had in fit.")
        self._refuse_size(len(table))
        numbers, start = np.empty((len(table), len(self.origins_))), 0
        for name, coding in self._codings.items():
            numbers[:, start : start + coding.width] = coding.apply(table[name])
            start += coding.width
        return numbers
