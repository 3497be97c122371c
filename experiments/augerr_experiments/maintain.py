"""What the Makefile does to a checkout. Only this module writes figures/ and the reference data."""

import argparse
import shutil
import sys
from collections.abc import Callable

from augerr_experiments import paths
from augerr_experiments.cli import guarded
from augerr_experiments.engine import atomic, catalogue, provenance, run_folder, store, workers
from augerr_experiments.engine.jobs import Job, longest_first, make_job, stored_variants
from augerr_experiments.engine.overrides import read_request
from augerr_experiments.engine.runner import compute
from augerr_experiments.errors import UserError
from augerr_experiments.plotting.render import pictures

FIGURES = paths.CHECKOUT / "figures"


def _publish(name: str, drawn: dict[str, bytes]) -> None:
    for file, content in drawn.items():
        atomic.write_file(FIGURES / file.replace("figure", name, 1), content)


def _figure(job: Job) -> str:
    folder = store.default_folder(job)
    stored = store.run_into(job, folder)
    _publish(job.name, {file: (folder / file).read_bytes() for file in run_folder.PICTURES})
    wrote = f"  Wrote figures/{job.name}.png and .pdf, and the data in {folder}"
    return "\n".join([f"{job.name}: {job.title}", *store.verdict_lines(stored), wrote])


def _reference(job: Job) -> str:
    files = run_folder.data_files(provenance.describe(job), compute(job))
    stored, folder = run_folder.parse(files), paths.REFERENCE / job.name / job.variant
    with atomic.locked(folder, wait=True), atomic.replacing(folder) as draft:
        for name, text in files.items():
            (draft / name).write_bytes(text.encode())
    if job.variant == "default":
        _publish(job.name, pictures(job.experiment, stored))
        for stale in folder.parent.iterdir():
            if stale.name[0] != "." and stale.name not in catalogue.load(job.name)[0].all_variants:
                shutil.rmtree(stale)
    return "\n".join([job.label, *store.verdict_lines(stored)])


def _each(action: Callable[[Job], str], jobs: list[Job]) -> None:
    """Whole experiments go to the workers, so that drawing too runs side by side."""
    jobs = longest_first(jobs)
    n_jobs = workers.every_core() if len(jobs) > 1 else 1
    tasks = [job.serial() for job in jobs] if n_jobs > 1 else jobs
    for text in workers.fan_out(action, tasks, n_jobs):
        print(text, flush=True)


def _experiments(wanted: list[str]) -> list[str]:
    if not {"all", *catalogue.groups()} & set(wanted):
        return wanted
    headings = catalogue.headings().items()
    return [name for name, (group, _) in headings if {name, group, "all"} & set(wanted)]


def _main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("action", choices=("figures", "reference", "report"))
    parser.add_argument("names", nargs="*")
    parser.add_argument("--set", nargs="*", default=[], help="where outside data lies")
    options = parser.parse_args()
    if options.action == "figures":
        _each(_figure, [make_job(name) for name in _experiments(options.names)])
    elif options.action == "reference":
        pairs = stored_variants(options.names)
        outside = [catalogue.load(n)[0].variants.get(v) for n, v in pairs]
        if options.set and not all(variant and variant.outside_data for variant in outside):
            raise UserError("SET only tells a variant that needs outside data where that lies.")
        extra = read_request(["figure=any", *options.set], multirun=False).fixed
        del extra["figure"]
        _each(_reference, [make_job(name, {"variant": key, **extra}) for name, key in pairs])
    else:
        from augerr_experiments.commands import report

        report.write_report(paths.CHECKOUT / "docs" / "replication.md")
        readme = paths.CHECKOUT / "README.md"
        atomic.write_file(readme, report.with_tally(readme.read_text(encoding="utf-8")).encode())
    return 0


if __name__ == "__main__":
    # Workers must find the actions by their module's name, which __main__ is not.
    from augerr_experiments import maintain

    sys.exit(guarded(maintain._main))
