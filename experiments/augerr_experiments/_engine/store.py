"""Compute a job into a run folder, without ever harming what is already there."""

import itertools
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from augerr_experiments._engine import atomic, ownership, provenance, run_folder, run_tables
from augerr_experiments._engine.jobs import Job
from augerr_experiments._engine.ownership import RUN_RECORD
from augerr_experiments._engine.run_tables import REPETITIONS, csv_text
from augerr_experiments._engine.runner import FanOut, compute, open_backend
from augerr_experiments.api import paths
from augerr_experiments.api.errors import UserError
from augerr_experiments.api.run_data import RunData
from augerr_experiments.plotting.render import pictures

_ROWS_WORTH_WORKERS = 500_000


def default_folder(job: Job) -> Path:
    """Other settings, code or data give another folder, so nothing earlier is replaced."""
    return paths.RUNS / job.name / f"{job.variant}-{provenance.describe(job)['fingerprint'][:10]}"


def refuse_foreign(folder: Path, could_be_ours: Callable[[Path], bool]) -> None:
    if folder.is_dir() and (not atomic.entries(folder) or could_be_ours(folder)):
        return
    if folder.exists():
        raise UserError(
            f"out={folder} holds files that this command did not write. Name a new or empty folder."
        )


def _replaceable(experiment: str, folder: Path) -> set[str]:
    """`augerr compare` and `augerr run` each replace their own folders only."""
    names = ownership.untouched(folder / RUN_RECORD)
    if RUN_RECORD not in names:
        return set()
    was_compare = run_folder.read_run(folder)["experiment"] == "compare"
    return names if was_compare == (experiment == "compare") else set()


@contextmanager
def drafting(folder: Path, experiment: str, wait: bool) -> Iterator[Path]:
    folder = ownership.destination(folder)
    refuse_foreign(folder, run_folder.could_be_ours)
    if Path.cwd().is_relative_to(folder):
        raise UserError(f"out={folder} is the working directory. Name a folder inside it.")
    with (
        atomic.locked(folder, wait),
        atomic.replacing(folder, partial(_replaceable, experiment)) as draft,
    ):
        yield draft


def write(
    draft: Path,
    run: dict[str, Any],
    tables: dict[str, str],
    repetitions: Iterable[str],
    drawn: Callable[[], dict[str, bytes]],
) -> None:
    """run.json comes last, and has the checksums of the others."""
    for name, text in tables.items():
        (draft / name).write_bytes(text.encode())
    for name, content in drawn().items():
        (draft / name).write_bytes(content)
    with (draft / "repetitions.csv").open("w", encoding="utf-8", newline="") as file:
        file.writelines(repetitions)
    files = {path.name: atomic.checksum(path) for path in sorted(draft.iterdir())}
    (draft / RUN_RECORD).write_bytes(ownership.sealed(run | {"files": files}))


def run_into(job: Job, folder: Path, wait: bool = True, fan_out: FanOut | None = None) -> RunData:
    if fan_out is None:
        with open_backend(job.execution) as opened:
            return run_into(job, folder, wait, opened)
    with drafting(folder, job.name, wait) as draft:
        made_from = provenance.describe(job)  # first, since the code may be edited during a run
        computed = compute(job, fan_out)
        is_long = len(computed.measurements) * job.settings.n_reps > _ROWS_WORTH_WORKERS
        rows = (fan_out if is_long else map)(run_tables.repetition_rows, computed.measurements)
        # Workers begin to format the rows now, while this process judges, sums up and draws.
        first = [next(rows)] if is_long else []
        tables = run_tables.tables_of(computed)
        data = run_tables.parse(made_from, tables)
        text = itertools.chain([csv_text([REPETITIONS])], first, rows)
        write(draft, made_from, tables, text, lambda: pictures(job.experiment, data))
    return data
