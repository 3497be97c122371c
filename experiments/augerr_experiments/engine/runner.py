"""Compute a job: simulate its blocks, join their values, and judge its claims."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial

import numpy as np

from augerr_experiments.claims import Claim, Results
from augerr_experiments.engine import workers
from augerr_experiments.engine.jobs import Execution, Job
from augerr_experiments.errors import UserError
from augerr_experiments.experiment import Block, Curve, Values
from augerr_experiments.settings import Repeated

Simulate = Callable[[range], list[Values]]
FanOut = Callable[[Simulate, Sequence[range]], Iterator[list[Values]]]


@dataclass(frozen=True)
class Outcome:
    values: list[Values]
    curves: list[Curve]
    claims: list[Claim]


@contextmanager
def open_backend(execution: Execution) -> Iterator[FanOut]:
    if execution.backend == "joblib":
        yield partial(workers.fan_out, n_jobs=execution.n_jobs)
        return
    from augerr_experiments.engine import cluster

    with cluster.connect(execution) as client:
        yield partial(cluster.fan_out, client)


def _simulate(job: Job, reps: range) -> list[Values]:
    simulate = job.experiment.simulate
    assert simulate
    # A run that overflows is counted in n_failed, and needs no warning.
    with np.errstate(all="ignore"):
        return list(simulate(job.settings, Block(job.settings.seed, reps, job.tables)))


def _curves(job: Job) -> list[Curve]:
    curves, block = job.experiment.curves, Block(job.settings.seed, range(1), job.tables)
    with np.errstate(all="ignore"):
        return list(curves(job.settings, block)) if curves else []


def _simulate_all(job: Job, fan_out: FanOut) -> list[Values]:
    total, size = job.settings.n_reps, job.settings.block_size
    blocks = [range(start, min(start + size, total)) for start in range(0, total, size)]
    results = workers.with_progress(
        fan_out(partial(_simulate, job), blocks), len(blocks), job.label
    )
    joined: list[Values] = []
    for reps, parts in zip(blocks, results, strict=True):
        joined = joined or [
            part._replace(
                values=np.empty(total),
                applies=None if part.applies is None else np.empty(total, dtype=bool),
            )
            for part in parts
        ]
        for whole, part in zip(joined, parts, strict=True):
            whole.values[reps.start : reps.stop] = part.values
            if whole.applies is not None:
                whole.applies[reps.start : reps.stop] = part.applies
    return joined


def compute(job: Job, fan_out: FanOut | None = None) -> Outcome:
    if fan_out is None:
        with open_backend(job.execution) as opened:
            return compute(job, opened)
    experiment = job.experiment
    try:
        values = _simulate_all(job, fan_out) if experiment.simulate else []
        curves = workers.on_one_thread(_curves, job)
    except ValueError as error:
        raise UserError(f"{job.label} cannot run with these settings. {error}") from error
    results = Results(values, experiment.x, exact=not isinstance(job.settings, Repeated))
    claims = []
    if experiment.claims and not job.probe:
        with np.errstate(all="ignore"):
            claims = list(experiment.claims(job.settings, results))
    return Outcome(values, curves, [claim for claim in claims if claim.points])
