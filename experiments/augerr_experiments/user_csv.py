"""Read a CSV file as people save it, or say exactly what is in the way."""

import codecs
import csv
import io
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from augerr._arrays import Array
from augerr_experiments.errors import UserError

MAX_BYTES = 500 * 2**20
MAX_COLUMNS = 5000
MAX_SIZE = 1e100
_SEPARATORS = ",;\t"
_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?", re.ASCII)


@dataclass(frozen=True)
class Dialect:
    separator: str | None = None
    decimal: str = "."
    encoding: str = "utf-8"
    skip_rows: int = 0
    has_options: bool = True
    """Whether the command can change the above, or the user must mend the file."""

    def remedy(self, option: str, by_hand: str) -> str:
        return f"Pass {option}." if self.has_options else f"{by_hand}."


def column_key(name: str) -> str:
    return " ".join(name.split()).casefold()


def as_number(cell: str, decimal: str) -> float | None:
    text = cell.strip().replace("−", "-")
    if decimal == ",":
        text = "" if "." in text else text.replace(",", ".")
    return float(text) if _NUMBER.fullmatch(text) else None


@dataclass(frozen=True)
class Sheet:
    """Cells as typed. `lines` holds the file's line number of each row."""

    path: Path
    header: list[str]
    rows: list[list[str]]
    lines: list[int]
    separator: str
    dialect: Dialect

    def position(self, name: str) -> int:
        found = [i for i, own in enumerate(self.header) if column_key(own) == column_key(name)]
        if len(found) > 1:
            raise UserError(f"{self.path} has {len(found)} columns named {name!r}. Rename one.")
        if not found:
            shown = ", ".join(repr(own.strip()) for own in self.header[:30])
            hint = self.dialect.remedy("--skip-rows N", "Remove the lines above it")
            raise UserError(
                f"{self.path} has no column {name!r}. Its header reads {shown}. "
                f"Is the header further down? {hint}"
            )
        return found[0]

    def texts(self, name: str) -> list[str]:
        position = self.position(name)
        return [row[position].strip() for row in self.rows]

    def numbers(self, names: Sequence[str], droppable: bool = False) -> Array:
        """The columns as (rows, len(names)). `droppable` ones can be left out with --features."""
        table = np.empty((len(self.rows), len(names)))
        for index, name in enumerate(names):
            cells = self.texts(name)
            values = [as_number(cell, self.dialect.decimal) for cell in cells]
            table[:, index] = np.array(values, dtype=float)
            if (bad := ~(np.abs(table[:, index]) <= MAX_SIZE)).any():
                row = int(bad.argmax())
                where = f"{self.path}, row {self.lines[row]}, column {name.strip()!r}"
                drop = ", or leave the column out with --features" if droppable else ""
                raise UserError(f"{where}: {self._diagnose(cells[row], drop)}")
        return table

    def _diagnose(self, cell: str, drop: str) -> str:
        other = "," if self.dialect.decimal == "." else "."
        if not cell:
            return f"the cell is empty. Fill it or delete the row{drop}."
        if as_number(cell, self.dialect.decimal) is not None:
            return f"{cell} is beyond the limit of {MAX_SIZE:g}. Rescale the column{drop}."
        if as_number(cell, other) is not None:
            remedy = self.dialect.remedy(f"--decimal {other}", "Save it with decimal points")
            return (
                f"{cell!r} is no number as read. Is {other!r} the decimal mark? {remedy} "
                "If it groups thousands, remove it."
            )
        return f"{cell[:40]!r} is no number. Write a plain number{drop}."


def _decode(path: Path, dialect: Dialect) -> str:
    if not path.exists() or path.is_dir():
        raise UserError(f"{path} is no file. Check the path.")
    if path.stat().st_size > MAX_BYTES:
        raise UserError(f"{path} exceeds the limit of {MAX_BYTES >> 20} MB. Use a sample of it.")
    remedy = dialect.remedy("--encoding, such as cp1252 or utf-16", "Save it as UTF-8")
    try:
        text = codecs.decode(path.read_bytes(), dialect.encoding)
    except LookupError:
        raise UserError(f"--encoding {dialect.encoding} is unknown. Try cp1252.") from None
    except UnicodeDecodeError as error:
        row = error.object.count(b"\n", 0, error.start) + 1
        raise UserError(f"{path}, row {row} is not {dialect.encoding} text. {remedy}") from None
    if "\0" in text:
        row = text.count("\n", 0, text.index("\0")) + 1
        raise UserError(f"{path}, row {row} holds a NUL character. Is it other text? {remedy}")
    return str(text).removeprefix("\ufeff")


def _separator(lines: list[str], decimal: str) -> str:
    """The one that splits the header and the first rows alike, and failing that, the most."""

    def merit(separator: str) -> tuple[bool, int]:
        widths = [len(row) for row in csv.reader(lines, delimiter=separator)] or [0]
        is_even = len(set(widths)) == 1 and widths[0] > 1
        return is_even, sorted(widths)[len(widths) // 2] if is_even or separator != decimal else 0

    return max(_SEPARATORS, key=merit)


def read_sheet(path: Path, dialect: Dialect) -> Sheet:
    if dialect.skip_rows < 0:
        raise UserError("--skip-rows must be 0 or more.")
    lines = io.StringIO(_decode(path, dialect), newline="").readlines()[dialect.skip_rows :]
    rows, numbers, start = [], [], 1
    try:
        given = {"tab": "\t", "\\t": "\t"}.get(dialect.separator or "", dialect.separator)
        separator = given or _separator(
            [line for line in lines if line.strip(" \r\n,;\t")][:20], dialect.decimal
        )
        if len(separator) != 1 or separator in '"\r\n':
            raise UserError("--separator takes one character, or the word tab.")
        reader = csv.reader(lines, delimiter=separator, strict=True)
        for row in reader:
            if "".join(row).strip():
                rows.append(row)
                numbers.append(start + dialect.skip_rows)
            start = reader.line_num + 1
    except csv.Error as error:
        where = f"{path}, row {start + dialect.skip_rows}"
        raise UserError(f"{where}: {error}. Check the quotation marks there.") from None
    if len(rows) < 2:
        raise UserError(f"{path} needs a header and at least one row below it.")
    header = _trimmed(path, rows, numbers, dialect)
    return Sheet(path, header, rows[1:], numbers[1:], separator, dialect)


def _trimmed(path: Path, rows: list[list[str]], lines: list[int], dialect: Dialect) -> list[str]:
    """Check that every row fits the header, and cut the empty columns that spreadsheets add."""
    header = rows[0]
    filled = [sum(bool(cell.strip()) for cell in row) for row in rows[:20]]
    if header[0].strip() and 2 * filled[0] <= max(filled):
        skip = lines[filled.index(max(filled))] - 1
        remedy = dialect.remedy(f"--skip-rows {skip}", "Remove the lines above the header")
        raise UserError(f"{path}, row {lines[0]} looks like a title above the header. {remedy}")
    named = max(i for i, name in enumerate(header) if name.strip()) + 1
    if named > MAX_COLUMNS:
        raise UserError(f"{path} exceeds the limit of {MAX_COLUMNS:,} columns. Keep fewer.")
    for row, line in zip(rows, lines, strict=True):
        if len(row) < named or "".join(row[named:]).strip():
            options = "--separator, or --skip-rows for lines above the header"
            raise UserError(
                f"{path}, row {line} has {len(row)} cells and the header names {named}. Mend the "
                f"row. Is the layout another? {dialect.remedy(options, 'Save it as plain CSV')}"
            )
        del row[named:]
    return header
