"""The whole command `augerr run figure=fig2_7`, over workers and repetitions"""

import contextlib
import subprocess
import sys
import tempfile
import time

import psutil

from benchmarks.timing import show


def measure(reps: int, n_jobs: int) -> tuple[float, float]:
    """Seconds, and the peak megabytes of all the processes together."""
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "augerr_experiments", "run", "figure=fig2_7"]
        started, peak = time.perf_counter(), 0
        process = psutil.Popen(
            [*command, f"reps={reps}", f"n_jobs={n_jobs}"], cwd=folder, stdout=subprocess.DEVNULL
        )
        while process.poll() is None:
            with contextlib.suppress(psutil.Error):
                peak = max(peak, sum(p.memory_info().rss for p in (process, *process.children())))
            time.sleep(0.1)
        if process.returncode:
            sys.exit("The run failed, so there is nothing to measure.")
        return time.perf_counter() - started, peak / 1e6


def run() -> None:
    (few, _), (some, _), (many, _) = (measure(reps, 1) for reps in (1000, 10_000, 100_000))
    shared, memory = measure(100_000, 2)
    show("seconds for 100,000 repetitions with one worker", many)
    show("times faster with two workers", many / shared, least=1.7)
    slopes = (many - some) / 90_000, (some - few) / 9000
    show(
        "time per further repetition: 10,000 to 100,000, over 1,000 to 10,000",
        slopes[0] / slopes[1],
        most=1.25,
    )
    show("peak megabytes at 100,000 with two workers", memory, most=1000)
