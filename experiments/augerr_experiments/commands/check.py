"""`augerr check`: has our output changed?"""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from augerr_experiments import paths
from augerr_experiments.engine import catalogue, provenance, run_folder, workers
from augerr_experiments.engine.jobs import Job, longest_first, make_job, stored_variants
from augerr_experiments.engine.run_folder import POINT, STATISTICS, Stored
from augerr_experiments.engine.runner import compute
from augerr_experiments.errors import UserError

RELATIVE = 1e-5
"""Searches settle a parameter to about 1e-7, and another CPU moves it within that."""
ABSOLUTE = 1e-8
"""The training error of an exact fit is rounding alone, and reaches 1e-10."""
OF_STANDARD_ERROR = 1e-3
CHAOTIC_STANDARD_ERRORS = 2.0
_SHOWN = 8


def _name(row: pd.Series, columns: list[str]) -> str:
    cells = {column: row[column] for column in columns if row[column] != ""}
    return ", ".join(f"{k} {v:g}" if isinstance(v, float) else f"{k} {v}" for k, v in cells.items())


def _drift(
    old: pd.DataFrame, new: pd.DataFrame, key: list[str], allowed: dict[str, str]
) -> Iterator[str]:
    """Rows that only one side has, or that differ in a column by more than its `allowed` one."""
    both = old.merge(new, on=key, how="outer", suffixes=("", "_new"), indicator=True)
    for side, text in (("left_only", "is no longer computed"), ("right_only", "is new")):
        for _, row in both[both["_merge"] == side].iterrows():
            yield f"{_name(row, key)} {text}"
    both, reported = both[both["_merge"] == "both"], set()
    for column, limit in allowed.items():
        was, now = both[column], both[f"{column}_new"]
        room = np.fmax(both[limit], both[f"{limit}_new"])
        agrees = (was == now) | ((was - now).abs() <= room) | (was.isna() & now.isna())
        for index, row in both[~(agrees | (room == np.inf))].iterrows():
            if index not in reported:
                reported.add(index)
                change = f"was {row[column]:.8g}, is {row[f'{column}_new']:.8g}"
                yield f"{_name(row, key)}: {column} {change}"


def _tight_summary(summary: pd.DataFrame) -> pd.DataFrame:
    size = summary[STATISTICS].abs().max(axis=1).fillna(0)
    noise = summary[["se", "median_se"]].min(axis=1).fillna(0)
    typical = summary["median"].abs().fillna(0)
    return summary.assign(
        room=RELATIVE * size + OF_STANDARD_ERROR * noise + ABSOLUTE,
        robust_room=RELATIVE * typical + OF_STANDARD_ERROR * noise + ABSOLUTE,
        count_room=0,
    )


def _loose_summary(summary: pd.DataFrame) -> pd.DataFrame:
    """Rounding changes up to a sixth of the runs. A mean that outliers own is not pinned."""
    is_share = summary.quantity == "share"
    centre = summary["median"].abs()
    owned = ~is_share & (summary.se > 10 * summary.median_se + 0.05 * centre)
    few = 3 / summary.n.clip(lower=1)
    room = CHAOTIC_STANDARD_ERRORS * summary.se + np.where(is_share, few, ABSOLUTE)
    robust = CHAOTIC_STANDARD_ERRORS * summary.median_se + 0.01 * centre + ABSOLUTE
    return summary.assign(
        room=room.mask(owned, np.inf).fillna(np.inf),
        robust_room=robust.mask(is_share, np.inf).fillna(np.inf),
        count_room=0.1 * (summary.n + summary.n_failed).max(),
    )


def _curves_with_room(curves: pd.DataFrame) -> pd.DataFrame:
    def room(column: str) -> pd.Series:
        size = curves[column].abs()
        typical = size.groupby([curves.panel, curves.series]).transform("median")
        return RELATIVE * (size + typical) + ABSOLUTE

    return curves.assign(x_room=room("x"), y_room=room("y"))


def differences(old: Stored, new: Stored, loose: bool) -> list[str]:
    """`loose` is for chaotic runs, whose curves and exact values a short probe variant pins."""
    with_room = _loose_summary if loose else _tight_summary
    allowed = {"mean": "room", "median": "robust_room", "n": "count_room", "n_failed": "count_room"}
    if not loose:
        allowed |= {"se": "room", "median_se": "room", "trimmed_mean": "room"}
    found = list(_drift(with_room(old.summary), with_room(new.summary), POINT, allowed))
    if not loose:
        curves = _curves_with_room(old.curves), _curves_with_room(new.curves)
        found += _drift(*curves, ["panel", "series", "point"], {"y": "y_room", "x": "x_room"})
    wording = ["id", "source", "statement", *([] if loose else ["verdict"])]
    before, after = (set(s.claims[wording].itertuples(index=False, name=None)) for s in (old, new))
    found += [f"claim {' | '.join(claim)} is gone" for claim in sorted(before - after)]
    return found + [f"claim {' | '.join(claim)} is new" for claim in sorted(after - before)]


def _check_job(job: Job) -> list[str]:
    folder = paths.REFERENCE / job.name / job.variant
    try:
        if not folder.exists():
            return ["has no reference data"]
        old = run_folder.read(folder)
        new = run_folder.parse(run_folder.data_files(provenance.describe(job), compute(job)))
    except UserError as error:
        return [str(error)]
    found = differences(old, new, loose=job.experiment.chaotic and not job.probe)
    if not catalogue.load(job.name)[0].all_variants[job.variant].outside_data:
        changed = [
            k for k in old.settings | new.settings if old.settings.get(k) != new.settings.get(k)
        ]
        found += [f"key {k} was {old.settings.get(k)}, is {new.settings.get(k)}" for k in changed]
    return found


def check(names: list[str], everything: bool) -> int:
    jobs = [make_job(name, {"variant": key}) for name, key in stored_variants(names, everything)]
    jobs = longest_first(jobs)
    n_jobs = workers.every_core() if len(jobs) > 2 else 1
    tasks = [job.serial() for job in jobs] if n_jobs > 1 else jobs
    failed = 0
    for job, found in zip(jobs, workers.fan_out(_check_job, tasks, n_jobs), strict=True):
        failed += bool(found)
        print(f"{'DRIFT' if found else 'ok':<6}{job.label}", flush=True)
        for line in found[:_SHOWN]:
            print(f"      {job.label}: {line}")
        if len(found) > _SHOWN:
            print(f"      and {len(found) - _SHOWN} more")
    print(f"{len(jobs) - failed} passed, {failed} failed")
    if failed:
        print("If the change is meant, run `make reference` and say why in the commit.")
    return 1 if failed else 0
