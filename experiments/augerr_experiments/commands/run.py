"""`augerr run`, `list` and `plot`."""

from pathlib import Path

import yaml

from augerr_experiments.engine import atomic, catalogue, run_folder, store
from augerr_experiments.engine.jobs import Job, make_job
from augerr_experiments.engine.overrides import read_request
from augerr_experiments.errors import UserError
from augerr_experiments.plotting.render import pictures


def run_and_tell(job: Job) -> run_folder.Stored:
    named = job.execution.folder
    folder = named or store.default_folder(job)
    # Two runs share a default folder only if they are the same, so the second can wait.
    stored = store.run_into(job, folder, wait=named is None)
    print(f"{job.label}: {job.title}", *store.verdict_lines(stored), f"Wrote {folder}", sep="\n")
    return stored


def run(arguments: list[str], multirun: bool, show_config: bool) -> int:
    if multirun and show_config:
        raise UserError("--cfg shows the keys of one run. Leave out -m.")
    request = read_request(arguments, multirun)
    if multirun:
        from augerr_experiments.commands.sweep import sweep

        return sweep(request)
    job = make_job(str(request.fixed.pop("figure")), request.fixed)
    if show_config:
        keys = {**job.settings.model_dump(mode="json"), **job.execution.model_dump()}
        print(yaml.safe_dump(keys, sort_keys=False, default_flow_style=None), end="")
    else:
        run_and_tell(job)
    return 0


def list_experiments() -> int:
    for name, (_, title) in catalogue.headings().items():
        print(f"{name:<24}{title}")
    return 0


def plot(folder: Path) -> int:
    stored = run_folder.read(folder)
    name = stored.run["experiment"]
    # `augerr compare` writes run folders too, and has no YAML.
    code = "beyond.compare:COMPARE" if name == "compare" else catalogue.load(name)[0].code
    try:
        drawn = pictures(catalogue.experiment_at(code), stored)
    except (KeyError, IndexError, ValueError) as error:
        raise UserError(f"{folder} lacks data that {name} draws ({error}). Run it again.") from None
    for file, content in drawn.items():
        atomic.write_file(folder / file, content)
    print(f"Wrote {folder / 'figure.png'} and .pdf")
    return 0
