"""The files of a run folder, written and read. docs/formats.md describes them."""

import csv
import io
import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from augerr._arrays import Array
from augerr_experiments.claims import AGAINST, SUPPORTS, UNDECIDED
from augerr_experiments.engine.provenance import FORMAT_VERSION
from augerr_experiments.engine.runner import Outcome
from augerr_experiments.errors import UserError
from augerr_experiments.estimates import summarise
from augerr_experiments.experiment import Values

POINT = ["panel", "series", "quantity", "x"]
STATISTICS = ["mean", "se", "median", "median_se", "trimmed_mean"]
SUMMARY = [*POINT, *STATISTICS, "n", "n_failed"]
CURVES = ["panel", "series", "point", "x", "y"]
CLAIMS = ["id", "source", "statement", "statistic", "estimate", "low", "high", "verdict"]
EVIDENCE = ["at", SUPPORTS, UNDECIDED, AGAINST]
_NUMBERS = {"x", "y", "point", "n", "n_failed", "estimate", "low", "high", *STATISTICS}

PICTURES = ("figure.png", "figure.pdf")
FILES = {"repetitions.csv", "summary.csv", "curves.csv", "claims.csv", "run.json", *PICTURES}


def csv_text(rows: Iterable[Sequence[Any]]) -> str:
    text = io.StringIO()
    cells = ([f"{cell:.10g}" if isinstance(cell, float) else cell for cell in row] for row in rows)
    csv.writer(text, lineterminator="\n").writerows(cells)
    return text.getvalue()


def _present(entry: Values) -> tuple[Array, Array]:
    reps = np.arange(entry.values.size) if entry.applies is None else np.flatnonzero(entry.applies)
    return reps, entry.values[reps]


def _summary_row(entry: Values) -> list[Any]:
    _, values = _present(entry)
    finite = values[np.isfinite(values)]
    point = [entry.panel, entry.series, entry.quantity, float(entry.x)]
    return [*point, *summarise(finite), finite.size, values.size - finite.size]


def data_files(run: dict[str, Any], outcome: Outcome) -> dict[str, str]:
    """The files that a reference folder keeps, by name."""
    curves = [
        [curve.panel, curve.series, point, float(x), float(y)]
        for curve in outcome.curves
        for point, (x, y) in enumerate(zip(curve.x, curve.y, strict=True))
    ]
    claims = [
        [
            *(claim.id, claim.source, claim.statement, claim.weakest.statistic),
            *(*claim.weakest.interval, claim.verdict, claim.weakest.label),
            *(claim.labels(result) for result in EVIDENCE[1:]),
        ]
        for claim in outcome.claims
    ]
    return {
        "summary.csv": csv_text([SUMMARY, *map(_summary_row, outcome.values)]),
        "curves.csv": csv_text([CURVES, *curves]),
        "claims.csv": csv_text([CLAIMS + EVIDENCE, *claims]),
        "run.json": json.dumps(run, indent=2, ensure_ascii=False) + "\n",
    }


def write_repetitions(path: Path, values: list[Values]) -> None:
    """One point at a time, so that memory stays far below the file's size."""
    with path.open("w", encoding="utf-8", newline="") as file:
        file.write(csv_text([[*POINT, "rep", "value"]]))
        for entry in values:
            start = csv_text([[entry.panel, entry.series, entry.quantity, float(entry.x)]])[:-1]
            # One format call for all the rows: this is serial work that no worker can share.
            pairs = np.column_stack(_present(entry))
            row = start.replace("%", "%%") + ",%d,%.12g\n"
            file.write(row * len(pairs) % tuple(pairs.ravel().tolist()))


@dataclass(frozen=True)
class Stored:
    """A run folder's data: all that a drawing, the check or the report may read."""

    run: dict[str, Any]
    summary: pd.DataFrame
    curves: pd.DataFrame
    claims: pd.DataFrame

    @property
    def settings(self) -> dict[str, Any]:
        return dict(self.run["settings"])

    def points(self, quantity: str, panel: str = "") -> dict[str, pd.DataFrame]:
        """The summary rows of each series, in the order stored."""
        rows = self.summary[(self.summary.quantity == quantity) & (self.summary.panel == panel)]
        return {str(name): part for name, part in rows.groupby("series", sort=False)}

    def lines(self, panel: str = "") -> dict[str, tuple[Array, Array]]:
        """The x and y of each curve, in the order stored."""
        parts = self.curves[self.curves.panel == panel].groupby("series", sort=False)
        return {str(name): (part.x.to_numpy(), part.y.to_numpy()) for name, part in parts}

    @property
    def panels(self) -> list[str]:
        return list(dict.fromkeys([*self.summary.panel, *self.curves.panel]))


def _table(text: str, columns: list[str]) -> pd.DataFrame:
    table = pd.read_csv(io.StringIO(text), dtype=str, keep_default_na=False)[columns]
    return table.astype({name: float for name in columns if name in _NUMBERS})


def parse(files: dict[str, str]) -> Stored:
    run = json.loads(files["run.json"])
    if run["format_version"] != FORMAT_VERSION:
        raise UserError(
            f"This run folder has format version {run['format_version']}, and this augerr reads "
            f"version {FORMAT_VERSION}. Upgrade augerr."
        )
    if missing := {"experiment", "variant", "title", "settings"} - set(run):
        raise KeyError(*missing)
    tables = ("summary.csv", SUMMARY), ("curves.csv", CURVES), ("claims.csv", CLAIMS + EVIDENCE)
    return Stored(run, *(_table(files[name], columns) for name, columns in tables))


def read(folder: Path) -> Stored:
    names = ("run.json", "summary.csv", "curves.csv", "claims.csv")
    try:
        return parse({name: (folder / name).read_text(encoding="utf-8-sig") for name in names})
    except (FileNotFoundError, NotADirectoryError) as error:
        raise UserError(
            f"{folder} is no run folder: it lacks {Path(error.filename).name}. Name a folder that "
            "`augerr run` wrote."
        ) from None
    except (ValueError, KeyError, TypeError) as error:
        raise UserError(
            f"The files in {folder} are damaged ({str(error)[:200]}). Run the experiment again."
        ) from None


def fingerprint(folder: Path) -> str | None:
    """What a folder was computed from, if it is a run folder of ours and holds nothing else."""
    try:
        names = {path.name for path in folder.iterdir()} - {".DS_Store"}
        found = json.loads((folder / "run.json").read_text(encoding="utf-8"))["fingerprint"]
    except (OSError, ValueError, KeyError, TypeError):
        return None
    if not names <= FILES or "repetitions.csv" not in names:
        return None
    return str(found) if names == FILES else "incomplete"
