"""Compute a job into a run folder, without ever harming what is already there."""

from pathlib import Path

from augerr_experiments import paths
from augerr_experiments.engine import atomic, provenance, run_folder
from augerr_experiments.engine.jobs import Job
from augerr_experiments.engine.runner import FanOut, compute
from augerr_experiments.errors import UserError
from augerr_experiments.plotting.render import pictures


def default_folder(job: Job) -> Path:
    """Other settings, code or data give another folder, so nothing earlier is replaced."""
    return paths.RUNS / job.name / f"{job.variant}-{provenance.describe(job)['fingerprint'][:10]}"


def refuse_foreign(folder: Path, is_ours: bool) -> None:
    if folder.is_relative_to(paths.REFERENCE):
        raise UserError(f"out={folder} is reference data, which only `make reference` rewrites.")
    if folder.exists() and not is_ours and (not folder.is_dir() or any(folder.iterdir())):
        raise UserError(
            f"out={folder} holds files that this command did not write. Name a new or empty folder."
        )


def run_into(
    job: Job, folder: Path, wait: bool = True, fan_out: FanOut | None = None
) -> run_folder.Stored:
    folder = folder.resolve()
    refuse_foreign(folder, run_folder.fingerprint(folder) is not None)
    if Path.cwd().is_relative_to(folder):
        raise UserError(f"out={folder} is the working directory. Name a folder inside it.")
    with atomic.locked(folder, wait), atomic.replacing(folder) as draft:
        made_from = provenance.describe(job)  # first, since the code may be edited during a run
        outcome = compute(job, fan_out)
        files = run_folder.data_files(made_from, outcome)
        stored = run_folder.parse(files)
        for name, text in files.items():
            (draft / name).write_bytes(text.encode())
        run_folder.write_repetitions(draft / "repetitions.csv", outcome.values)
        for name, content in pictures(job.experiment, stored).items():
            (draft / name).write_bytes(content)
        # A long run gives its owner time to put files of their own in the folder.
        refuse_foreign(folder, run_folder.fingerprint(folder) is not None)
    return stored


def verdict_lines(stored: run_folder.Stored) -> list[str]:
    lines = []
    for claim in stored.claims.to_dict("records"):
        lines.append(f"  {claim['verdict']:<15}{claim['statement']}")
        if claim["verdict"] != "replicated":
            evidence = [f"{key}: {claim[key]}" for key in ("against", "undecided") if claim[key]]
            lines += [" " * 19 + line for line in evidence]
    if failed := int(stored.summary.n_failed.max() if len(stored.summary) else 0):
        lines.append(
            f"  At one point up to {failed} repetitions failed: see n_failed in summary.csv."
        )
    return lines
