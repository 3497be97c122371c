"""`augerr predict`: fill in the targets of a user's table."""

from argparse import Namespace
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import augerr
from augerr.tables import TableClassifier, TableRegressor
from augerr_experiments._engine import extra_methods
from augerr_experiments._engine.catalogue import Catalogue
from augerr_experiments.api.arrays import Array
from augerr_experiments.api.errors import UserError
from augerr_experiments.api.method import Method, Task
from augerr_experiments.api.vocabulary import counted
from augerr_experiments.methods import classifiers
from augerr_experiments.methods.estimators import WITH_INTERVALS, gp_seconds
from augerr_experiments.own_data.assessment import (
    Sample,
    cross_validated,
    far_outside,
    important_columns,
    sample_of,
)
from augerr_experiments.own_data.command import (
    MAX_CLASSES,
    ROWS_WORTH_THE_GP,
    dialect_of,
    refuse_as_output,
    require_labels,
    write_with,
)
from augerr_experiments.own_data.models import MethodEstimator, estimator_for
from augerr_experiments.own_data.ordering import ordering_of
from augerr_experiments.reading.user_table import UserTable, read_table

DEFAULT = "transductive_ridge"
PREDICTION, FLAG = "prediction", "far_outside"
LEAST_ROWS = 3


@dataclass
class _Prediction:
    """The new columns for the unlabeled rows, and what to say of how far to trust them."""

    table: UserTable
    sample: Sample
    columns: dict[str, Any] = field(default_factory=dict)
    lines: list[str] = field(default_factory=list)

    def _fitted(self, kind: Any, estimator: Any, targets: Array) -> Any:
        model = kind(estimator, drop_identifiers=not self.table.dialect.features)
        try:
            return model.fit(self.table.inputs, targets)
        except ValueError as error:
            raise UserError(f"The method cannot fit these rows. {error}") from None

    def _finite(self, predictions: Array, name: str) -> Array:
        if n_failed := int(
            (~np.isfinite(predictions)).reshape(len(predictions), -1).any(axis=1).sum()
        ):
            raise UserError(
                f"The method {name} gave no finite prediction for {n_failed} of the "
                f"{len(predictions)} rows. Mend it, or choose another with --method."
            )
        return predictions

    @property
    def _unlabeled(self) -> pd.DataFrame:
        return self.table.inputs[~self.table.is_labeled]

    def regress(self, method: Method, coverage: float | None) -> None:
        model = self._fitted(TableRegressor, estimator_for(method), self.table.targets)
        self.columns[PREDICTION] = self._finite(model.predict(self._unlabeled), method.name)
        if coverage is not None:
            try:
                low, high = model.predict_interval(self._unlabeled, coverage).T
            except ValueError as error:
                raise UserError(
                    f"The method {method.name} gives no interval here. {error}"
                ) from None
            self.columns |= {f"{PREDICTION}_low": low, f"{PREDICTION}_high": high}
        self.lines.append(f"Fitted {method.name} to {self.sample.n_labeled} rows.")
        self.lines.append(cross_validated(model.estimator_, self.sample, is_class=False))
        if method.name in WITH_INTERVALS:
            self.lines.append(important_columns(model.importance_, "it"))
        else:  # any other method would have to be fitted again for each column
            model = self._fitted(TableRegressor, augerr.TransductiveRidge(), self.table.targets)
            self.lines.append(important_columns(model.importance_, "a linear fit"))

    def classify(self, method: Method | None, names: list[str], column: str) -> None:
        """Without a method, the library's classifier takes any number of classes."""
        values = _target_values(self.table)
        targets = np.where(
            self.table.is_labeled, np.searchsorted(values, self.table.targets), np.nan
        )
        linear = self._fitted(TableClassifier, None, targets)
        model = (
            self._fitted(TableClassifier, MethodEstimator(method), targets) if method else linear
        )
        name = method.name if method else "logistic regression"
        chances = self._finite(model.predict_proba(self._unlabeled), name)
        predicted = np.array(names)[chances.argmax(axis=1)]
        if len(names) == 2:
            self.columns = {"probability": chances[:, 1], column: predicted, **self.columns}
            self.lines.append(f"The probability is that of {names[1]!r}, by {name}.")
        else:
            self.columns["probability"] = chances.max(axis=1)
            self.columns |= {
                f"probability_{label}": chances[:, at] for at, label in enumerate(names)
            }
            self.columns[column] = predicted
            self.lines.append(f"The probability is that of the predicted class, by {name}.")
        sample = self.sample._replace(targets=np.searchsorted(values, self.sample.targets))
        self.lines.append(cross_validated(model.estimator_, sample, is_class=True))
        if column == PREDICTION:
            self.lines.append(important_columns(linear.importance_, "logistic regression"))


def _target_values(table: UserTable) -> Array:
    return np.unique(table.targets[table.is_labeled])


def _method(name: str, table: UserTable) -> Method:
    method = extra_methods.resolve(*extra_methods.by_series(name).popitem(), Catalogue())
    if method.needs_spare_rows:
        inputs = table.encoded()[0][table.is_labeled]
        if len(inputs) <= np.linalg.matrix_rank(inputs - inputs[0]) + 1:
            raise UserError(
                f"--method {name} needs more rows than inputs, to estimate the noise. "
                "The default method has no such limit."
            )
    return method


def _class_names(table: UserTable, values: Array) -> list[str]:
    if not table.classes:
        return [f"{value:.12g}" for value in values]
    if not 2 <= len(values) <= min(MAX_CLASSES, max(2, table.is_labeled.sum() - 1)):
        texts = counted(len(values), "different text")
        raise UserError(
            f"{table.path}, column {table.target.name!r} holds {texts}, such as "
            f"{table.classes[0]!r}. A target needs numbers, or 2 to {MAX_CLASSES} classes that "
            "repeat."
        )
    return [table.classes[int(value)] for value in values]


def _fit(options: Namespace, found: _Prediction) -> None:
    table, sample = found.table, found.sample
    values = _target_values(table)
    is_class = bool(table.classes) or options.method in [
        model.name for model in classifiers.METHODS
    ]
    method = _method(options.method or (classifiers.BEST if is_class else DEFAULT), table)
    if options.interval is not None and is_class:
        raise UserError("--interval is not offered for classes, which have a probability instead.")
    if options.interval is not None and method.name not in WITH_INTERVALS:
        raise UserError(f"--interval needs --method {' or '.join(WITH_INTERVALS)}.")
    if not is_class:
        found.regress(method, options.interval)
        if len(values) == 2:
            logistic = _method(classifiers.BEST, table)
            found.classify(logistic, _class_names(table, values), "predicted_class")
    elif len(values) == 2:
        found.classify(method, _class_names(table, values), PREDICTION)
    elif method.name == classifiers.BEST and (table.classes or np.all(values == values.round())):
        found.classify(None, _class_names(table, values), PREDICTION)
    else:
        raise UserError(
            f"--method {method.name} needs two classes, and the target has {len(values)} values."
        )
    found.lines.append(sample.ordering.assumption)
    n_rows, n_inputs = sample.n_labeled, sample.inputs.shape[1]
    fits_gp = n_rows <= ROWS_WORTH_THE_GP and gp_seconds(n_rows, n_inputs) < 30
    if options.method is None and not is_class and fits_gp:
        found.lines.append(
            "With so few rows, --method gp is often more accurate. `augerr compare` can tell."
        )


def _rows_to_predict(table: UserTable) -> Array:
    if len(table.sheets) > 1:
        return np.asarray(table.inputs.index >= len(table.sheets[0].lines))
    if table.is_labeled.all():
        raise UserError(
            f"Every row of {table.path} has a {table.target.name!r}. Leave it empty in the rows to "
            "predict, or name a second file."
        )
    return ~table.is_labeled


def predict(options: Namespace) -> int:
    out = options.out or Path("predicted.csv")
    refuse_as_output(out, options.train, options.test)
    if options.interval is not None and not 0 < options.interval < 1:
        raise UserError(f"--interval {options.interval:g} is no share. Give one such as 0.9.")
    table = read_table(options.train, options.target, dialect_of(options), options.test)
    require_labels(table, LEAST_ROWS)
    sheet, labeled = table.sheets[-1], table.is_labeled
    wanted = _rows_to_predict(table)[~labeled]
    if sheet.has(PREDICTION):
        raise UserError(f"{sheet.path} already has a column {PREDICTION!r}. Rename it.")
    inputs, encoder = table.encoded()
    task = Task(inputs[labeled], table.targets[labeled], inputs[~labeled])
    del inputs
    far = far_outside(task, encoder.is_measurement_)[wanted]
    found = _Prediction(table, sample_of(task, ordering_of(table, options.group, options.time)))
    del task  # the model makes its own numbers, and a large table should not be held twice
    if not wanted.all():
        found.lines.append(
            f"{options.train} has {counted(int((~wanted).sum()), 'unlabeled row')} too."
        )
    _fit(options, found)

    added = pd.DataFrame(found.columns, index=table.inputs.index[~labeled])[wanted]
    remark = f"{far.sum()} of the {len(far)} predicted rows lie far outside the labeled rows"
    if far.any():
        added.insert(0, FLAG, np.where(far, "yes", "no"))
        remark += f": see the column {FLAG}"
    added = added.rename(columns=lambda name: f"predicted_{name}" if sheet.has(name) else name)
    write_with(out, table, added, "predictions")
    table.tell(encoder)
    print(*found.lines, f"{remark}.", f"Wrote {len(sheet.lines)} rows to {out}", sep="\n")
    return 0
