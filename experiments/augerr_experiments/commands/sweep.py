"""`augerr run -m`: one run folder for each combination, resumed if finished, then merged."""

import hashlib
import json
import re
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from augerr_experiments import paths
from augerr_experiments.commands.launch import Launcher, Task, attempt
from augerr_experiments.engine import atomic, provenance, run_folder, store
from augerr_experiments.engine.jobs import Execution, make_job
from augerr_experiments.engine.overrides import Request
from augerr_experiments.engine.runner import open_backend
from augerr_experiments.errors import UserError
from augerr_experiments.plotting.sweep import NoPicture, sweep_picture

_MARKER = "sweep.json"


def _text(value: Any) -> str:
    if isinstance(value, list):
        return "[" + ",".join(map(_text, value)) + "]"
    return str(value).lower() if isinstance(value, bool) else str(value)


def _digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:10]


def _folder_name(combination: dict[str, Any]) -> str:
    name = ",".join(f"{key}={_text(value)}" for key, value in combination.items()) or "run"
    safe = re.sub(r"[^\w=,.+-]", "_", name)[:120]
    return safe if safe == name else f"{safe}-{_digest(name)}"


def _plan(request: Request) -> tuple[Path, list[Task]]:
    """Validate every combination before any of them runs."""
    if fixed_only := [key for key in request.swept if key in Execution.model_fields]:
        raise UserError(f"{fixed_only[0]} does not change results, so give it one value.")
    jobs = {}
    for combination in request.combinations():
        keys, name = {**request.fixed, **combination}, _folder_name(combination)
        try:
            jobs[name] = make_job(str(keys.pop("figure")), keys)
        except UserError as error:
            raise UserError(f"The sweep did not start. In {name}: {error}") from None
    first = next(iter(jobs.values()))
    identity = {
        name: [job.label, job.settings.model_dump(mode="json")] for name, job in jobs.items()
    }
    root = first.execution.folder or paths.RUNS / first.name / f"sweep-{_digest(identity)}"
    return root, [Task(job, root.resolve() / name) for name, job in jobs.items()]


def _is_sweep_folder(folder: Path) -> bool:
    try:
        return "augerr_sweep" in json.loads((folder / _MARKER).read_text(encoding="utf-8"))
    except (OSError, ValueError, TypeError):
        return False


def _is_finished(task: Task) -> bool:
    if run_folder.fingerprint(task.folder) != provenance.describe(task.job)["fingerprint"]:
        return False
    try:
        run_folder.read(task.folder)
    except UserError:
        return False
    return True


def _run_here(tasks: Sequence[Task]) -> list[str | None]:
    errors = []
    with open_backend(tasks[0].job.execution) as fan_out:
        for number, task in enumerate(tasks, 1):
            errors.append(attempt(task, fan_out))
            state = "failed" if errors[-1] else "done"
            print(f"[{number}/{len(tasks)}] {task.folder.name} {state}", flush=True)
    return errors


def _merge(root: Path, request: Request, finished: list[tuple[dict[str, Any], Task]]) -> None:
    parts = []
    for combination, task in finished:
        summary = run_folder.read(task.folder).summary
        cells = {k: v if type(v) in (int, float) else _text(v) for k, v in combination.items()}
        parts.append(summary.assign(**cells)[[*cells, *summary.columns]])
    table = pd.concat(parts, ignore_index=True)
    rows = [list(table.columns), *table.to_numpy(dtype=object).tolist()]
    atomic.write_file(root / "sweep.csv", run_folder.csv_text(rows).encode())
    try:
        picture = sweep_picture(table, list(request.swept), [task.job for _, task in finished])
    except NoPicture as reason:
        print(f"Wrote {root / 'sweep.csv'}, the table alone and no picture: {reason}.")
        return
    atomic.write_file(root / "sweep.png", picture)
    print(f"Wrote {root / 'sweep.csv'} and sweep.png")


def sweep(request: Request) -> int:
    root, tasks = _plan(request)
    launcher = Launcher(tasks[0].job.name, request.for_hydra, root) if request.for_hydra else None
    if launcher and tasks[0].job.execution.backend == "dask":
        raise UserError("backend=dask and a Hydra launcher both hand out the work. Choose one.")
    store.refuse_foreign(root.resolve(), _is_sweep_folder(root))
    with atomic.locked(root.resolve(), wait=tasks[0].job.execution.folder is None):
        store.refuse_foreign(root.resolve(), _is_sweep_folder(root))
        marker = {"augerr_sweep": provenance.FORMAT_VERSION, "swept": request.swept}
        atomic.write_file(root / _MARKER, json.dumps(marker).encode() + b"\n")
        pending = [task for task in tasks if not _is_finished(task)]
        if len(pending) < len(tasks):
            print(f"Skipping {len(tasks) - len(pending)} finished of {len(tasks)} runs.")
        errors = (launcher.run if launcher else _run_here)(pending) if pending else []
        failures = {
            task.folder: error or "its worker ended before it finished"
            for task, error in zip(pending, errors, strict=True)
            if not _is_finished(task)
        }
        pairs = zip(request.combinations(), tasks, strict=True)
        finished = [(keys, task) for keys, task in pairs if task.folder not in failures]
        if finished:
            (root / "sweep.png").unlink(missing_ok=True)
            _merge(root, request, finished)
    for folder, error in failures.items():
        print(f"augerr: {folder.name} failed: {error}", file=sys.stderr)
    if failures:
        print("augerr: Run the same command again to retry only what failed.", file=sys.stderr)
    return 1 if failures else 0
