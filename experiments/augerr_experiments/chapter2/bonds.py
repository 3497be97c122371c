"""Stand-ins for the thesis's private bond table."""

import csv
import hashlib
import http.client
import json
import os
import urllib.request
from datetime import datetime
from functools import cache
from pathlib import Path

import numpy as np

from augerr_experiments.errors import UserError
from augerr_experiments.experiment import Table
from augerr_experiments.user_csv import MAX_BYTES, Dialect, Sheet, read_sheet

THESIS_ROWS = 196
OPENML_ID = 43344
RATIOS = (
    "currentRatio",
    "cashRatio",
    "netProfitMargin",
    "operatingProfitMargin",
    "returnOnAssets",
    "returnOnCapitalEmployed",
    "assetTurnover",
    "debtRatio",
    "operatingCashFlowSalesRatio",
    "enterpriseValueMultiple",
)
_GRADES = ("AAA", "AA", "A", "BBB", "BB", "B", "CCC", "CC", "C", "D")
_LOWEST_CODE = 6


def bond_table(source: str) -> Table:
    if source == "synthetic":
        return _synthetic()
    if source == "openml":
        return _ratings(_downloaded())
    path = Path(source).expanduser()
    if not path.is_file():
        raise UserError(f"bond={source} is no file. Use synthetic, openml or a CSV file's path.")
    return _ratings(path)


@cache
def _synthetic() -> Table:
    rng = np.random.default_rng(1998)
    factors = rng.standard_normal((THESIS_ROWS, 3))
    mixed = factors @ rng.standard_normal((3, len(RATIOS)))
    ratios = np.exp(0.25 * (mixed + rng.standard_normal(mixed.shape)))
    health = factors.sum(axis=1) / np.sqrt(3) + rng.standard_normal(THESIS_ROWS)
    return Table("synthetic", ratios, np.clip(np.round(3 - health), 0, _LOWEST_CODE))


def _date(sheet: Sheet, row: int, text: str) -> datetime:
    try:
        return datetime.strptime(text, "%m/%d/%Y") if "/" in text else datetime.fromisoformat(text)
    except ValueError:
        raise UserError(
            f"{sheet.path}, row {sheet.lines[row]}, column 'Date': {text!r} is no date. "
            "Write month/day/year or year-month-day."
        ) from None


def _ratings(path: Path) -> Table:
    """Each firm's latest rating, with the ratios clipped: outliers push mean errors to 1e9."""
    sheet = read_sheet(path, Dialect(has_options=False))
    grades = [grade.upper() for grade in sheet.texts("Rating")]
    for line, grade in zip(sheet.lines, grades, strict=True):
        if grade not in _GRADES:
            raise UserError(f"{path}, row {line}: the rating {grade!r} is none of AAA to D.")
    dates = [_date(sheet, row, text) for row, text in enumerate(sheet.texts("Date"))]
    firms = [firm.upper() for firm in sheet.texts("Symbol")]
    latest = {firms[row]: row for row in sorted(range(len(dates)), key=dates.__getitem__)}
    rows = [latest[firm] for firm in sorted(latest)]
    ratios = sheet.numbers(RATIOS)[rows]
    codes = np.array([min(_GRADES.index(grades[row]), _LOWEST_CODE) for row in rows], dtype=float)
    if codes.std() == 0:
        raise UserError(f"Every firm in {path} has the same rating. Use the whole table.")
    return Table(path.name, ratios.clip(*np.quantile(ratios, [0.025, 0.975], axis=0)), codes)


def _fetch(url: str) -> bytes:
    if not url.startswith(("http://", "https://")):
        raise ValueError(f"{url} is no web address")
    with urllib.request.urlopen(url, timeout=20) as response:
        return bytes(response.read(MAX_BYTES))


def _downloaded() -> Path:
    from augerr_experiments.engine.atomic import write_file
    from augerr_experiments.engine.run_folder import csv_text

    folder = Path(os.environ.get("AUGERR_CACHE") or Path.home() / ".cache" / "augerr")
    path = folder / f"openml_{OPENML_ID}.csv"
    if path.exists():
        return path
    site = os.environ.get("AUGERR_OPENML_URL", "https://www.openml.org")
    try:
        about = json.loads(_fetch(f"{site}/api/v1/json/data/{OPENML_ID}"))["data_set_description"]
        content = _fetch(about["url"])
        if hashlib.md5(content, usedforsecurity=False).hexdigest() != about["md5_checksum"]:
            raise ValueError("its checksum is wrong")
        rows = _arff_rows(content.decode())
    except (OSError, ValueError, KeyError, TypeError, http.client.HTTPException) as error:
        raise UserError(
            f"bond=openml could not download data set {OPENML_ID}: {error}. Try again, or save "
            "the table as CSV and pass bond=PATH."
        ) from None
    write_file(path, csv_text(rows).encode())
    return path


def _arff_rows(text: str) -> list[list[str]]:
    """SciPy's ARFF reader refuses text attributes, which this table has."""
    lines = [line.strip() for line in text.splitlines() if line.strip()[:1] not in ("", "%")]
    start = [line.lower() for line in lines].index("@data")

    def cells(line: str, separator: str) -> list[str]:
        quotes = [mark for mark in "'\"" if f"{separator}{mark}" in separator + line]
        options = csv.reader(
            [line],
            delimiter=separator,
            quotechar=[*quotes, "'"][0],
            escapechar="\\",
            skipinitialspace=True,
        )
        return next(options)

    attributes = [line for line in lines[:start] if line.lower().startswith("@attribute")]
    header = [cells(line.expandtabs(), " ")[1] for line in attributes]
    return [header, *(cells(line, ",") for line in lines[start + 1 :])]
