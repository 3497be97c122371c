"""`augerr predict` and `augerr compare`: the methods on a user's own tables."""

import csv
import io
from argparse import Namespace
from pathlib import Path
from typing import Any

import numpy as np

import augerr
from augerr._arrays import Array
from augerr._linear.averaged_ridge import averaged_ridge
from augerr_experiments.engine.atomic import write_file
from augerr_experiments.errors import UserError
from augerr_experiments.experiment import Table
from augerr_experiments.user_csv import Dialect, Sheet, as_number, column_key, read_sheet

PREDICTION = "prediction"
LEAST_ROWS_TO_PREDICT = 3
LEAST_ROWS_TO_COMPARE = 12
MAX_COMPARED_COLUMNS = 500
_USUAL_MOST_TRAINING_ROWS = 2000


def _read(path: Path, options: Namespace) -> Sheet:
    dialect = Dialect(options.separator, options.decimal, options.encoding, options.skip_rows)
    return read_sheet(path, dialect)


def _labeled(sheet: Sheet, options: Namespace, least_rows: int) -> tuple[Table, list[str], str]:
    """The numbers, and the names of the inputs and of the target as the file spells them."""
    target, header = sheet.position(options.target), [name.strip() for name in sheet.header]
    if options.features:
        known = {column_key(name) for name in header}
        wanted = [
            name
            for given in options.features
            for name in ([given] if column_key(given) in known else given.split(","))
            if name.strip()
        ]
        positions = list(dict.fromkeys(map(sheet.position, wanted)))
    else:
        positions = [position for position in range(len(header)) if position != target]
    features = [header[position] for position in positions]
    if target in positions:
        raise UserError(f"{header[target]!r} is the target. Take it out of --features.")
    if not features:
        raise UserError(
            f"{sheet.path} has no input column. Is the separator another? Pass --separator."
        )
    if "" in features:
        raise UserError(
            f"{sheet.path}, column {positions[features.index('')] + 1} has no name. Name it, or "
            "list the other columns with --features."
        )
    targets, inputs = sheet.numbers([header[target]])[:, 0], sheet.numbers(features, droppable=True)
    if len(targets) < least_rows:
        raise UserError(f"{sheet.path} has {len(targets)} rows. Give at least {least_rows}.")
    return Table(sheet.path.name, inputs, targets), features, header[target]


def _tell_columns(sheets: list[Sheet], features: list[str], target: str) -> None:
    print(f"Target: {target}. Inputs: {', '.join(features)}.")
    used = {column_key(name) for name in (*features, target)}
    others = [name.strip() for s in sheets for name in s.header if column_key(name) not in used]
    if others:
        print(f"Not used: {', '.join(name or '(unnamed)' for name in dict.fromkeys(others))}.")


def _predictions(method: str, table: Table, unlabeled: Array) -> Array:
    if method == "transductive_ridge":  # without the seconds that scikit-learn takes to import
        return averaged_ridge(table.inputs, table.targets, unlabeled)(unlabeled)
    model: Any = {
        "two_parameters": augerr.AugmentedRegression(n_parameters=2),
        "network": augerr.NetworkRegressor(stopping="validation", random_state=0),
    }.get(method, augerr.AugmentedRegression())
    try:
        model.fit(table.inputs, table.targets, None if method == "least_squares" else unlabeled)
    except ValueError as error:
        raise UserError(
            f"--method {method}: {error} The default method has no such limit."
        ) from None
    return np.asarray(model.predict(unlabeled))


def _inert(cell: str, decimal: str) -> str:
    """An apostrophe keeps a spreadsheet from running the text as a formula."""
    is_formula = cell.startswith(("\t", "\r")) or cell.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{cell}" if is_formula and as_number(cell, decimal) is None else cell


def predict(options: Namespace) -> int:
    out, decimal = options.out, options.decimal
    train, test = _read(options.train, options), _read(options.test, options)
    if out.is_dir() or any(out.exists() and out.samefile(s.path) for s in (train, test)):
        raise UserError(f"--out {out} is a folder or one of the inputs. Name a new file.")
    if PREDICTION in map(column_key, test.header):
        raise UserError(f"{test.path} already has a column {PREDICTION!r}. Rename it.")
    table, features, target = _labeled(train, options, LEAST_ROWS_TO_PREDICT)
    for name in features:
        if column_key(name) not in map(column_key, test.header):
            raise UserError(
                f"{test.path} has no column {name!r}, which {train.path} has; its header reads "
                f"{', '.join(test.header[:30])}. Add it, or leave it out with --features."
            )
    predictions = _predictions(options.method, table, test.numbers(features, droppable=True))
    column = [PREDICTION, *(f"{value:.12g}".replace(".", decimal) for value in predictions)]
    text = io.StringIO()
    # With any other line end, the csv module would leave a lone carriage return unquoted.
    writer = csv.writer(text, delimiter=";" if decimal == "," else ",", lineterminator="\r\n")
    for row, last in zip([test.header, *test.rows], column, strict=True):
        writer.writerow([*(_inert(cell, decimal) for cell in row), last])
    write_file(out, text.getvalue().encode())
    _tell_columns([train, test], features, target)
    print(
        f"Fitted {options.method} to {len(train.rows)} rows. Wrote {len(test.rows)} rows to {out}"
    )
    return 0


def compare(options: Namespace) -> int:
    from augerr_experiments.beyond.compare import Comparison, advice
    from augerr_experiments.engine import store
    from augerr_experiments.engine.jobs import Execution, Job, validate

    sheet = _read(options.data, options)
    table, features, target = _labeled(sheet, options, LEAST_ROWS_TO_COMPARE)
    if np.ptp(table.targets) == 0:
        raise UserError(
            f"Column {target!r} is constant, so every method ties. Name another target."
        )
    if len(features) > MAX_COMPARED_COLUMNS:
        raise UserError(
            f"compare takes up to {MAX_COMPARED_COLUMNS} inputs. Choose with --features."
        )
    n_rows = len(table.targets)
    n_test = min(60, n_rows // 4) if options.n_test is None else options.n_test
    most = int(np.clip(n_rows - n_test, 3, _USUAL_MOST_TRAINING_ROWS))
    sizes = options.n_train or np.geomspace(np.clip(most // 2, 3, 20), most, 5).round().tolist()
    keys = {"seed": options.seed, "reps": options.reps, "n_train": sizes, "n_test": n_test}
    settings = validate(Comparison, {**keys, "target": target, "features": features})
    if settings.n_train[-1] + n_test > n_rows:
        raise UserError(
            f"{settings.n_train[-1]} training and {n_test} test rows exceed the {n_rows} of "
            f"{sheet.path}. Lower --n-train or --n-test."
        )
    title = f"Test errors on {sheet.path.name}"
    job = Job(
        "compare",
        "default",
        "beyond.compare:COMPARE",
        title,
        settings,
        {"data": table},
        Execution(),
    )
    _tell_columns([sheet], features, target)
    print(advice(store.run_into(job, options.out, wait=False)))
    print(f"Wrote {options.out}")
    return 0
