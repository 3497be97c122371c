"""Run tasks in this process or in joblib's workers, one BLAS thread each."""

import multiprocessing
import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor
from contextlib import contextmanager, suppress
from functools import cache
from typing import Any, TypeVar

import numpy as np
from threadpoolctl import threadpool_limits

from augerr_experiments._engine.garbage import collect_less_garbage
from augerr_experiments.api.errors import UserError

Task = TypeVar("Task")
Result = TypeVar("Result")

_WORTH_STARTING_WORKERS = 4.0  # seconds of serial work


@cache
def keep_freed_memory() -> None:
    """Freeing one large block makes glibc keep later ones, not map fresh pages for each array."""
    np.empty(30 * 2**20, dtype=np.uint8)


def on_one_thread(function: Callable[[Task], Result], task: Task) -> Result:
    keep_freed_memory()
    with threadpool_limits(1):
        return function(task)


def follow(command: int) -> None:
    """In a worker: leave Ctrl-C to the command, and end when it has ended, even by SIGKILL."""
    import psutil

    def watch(process: psutil.Process) -> None:
        with suppress(psutil.Error):
            while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                time.sleep(0.5)
        os._exit(1)

    if command != os.getpid():
        with suppress(ValueError):  # only a main thread may
            signal.signal(signal.SIGINT, signal.SIG_IGN)
        threading.Thread(target=watch, args=(psutil.Process(command),), daemon=True).start()


def _start_worker(command: int) -> None:
    collect_less_garbage()
    follow(command)


def fan_out(
    function: Callable[[Task], Result], tasks: Sequence[Task], n_jobs: int
) -> Iterator[Result]:
    """The results, in order. With n_jobs=-1, workers start only if the first task is slow."""
    if n_jobs == -1 and tasks:
        started = time.perf_counter()
        yield on_one_thread(function, tasks[0])
        tasks = tasks[1:]
        if (time.perf_counter() - started) * len(tasks) < _WORTH_STARTING_WORKERS:
            n_jobs = 1
    if n_jobs == 1 or len(tasks) < 2:
        yield from (on_one_thread(function, task) for task in tasks)
        return
    from joblib import Parallel, delayed, parallel_config

    start = {"initializer": _start_worker, "initargs": (os.getpid(),)}
    with parallel_config("loky", inner_max_num_threads=1, **start):
        pool = Parallel(min(n_jobs, len(tasks)), return_as="generator", batch_size=1)
    try:
        yield from pool(delayed(on_one_thread)(function, task) for task in tasks)
    except BrokenExecutor:
        raise UserError(
            "A worker process was killed, perhaps for lack of memory. Run again, with a lower "
            "n_jobs if it recurs."
        ) from None


def every_core() -> int:
    from joblib import cpu_count

    return int(cpu_count())


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[float], object]]:
    """Gives a function that takes each further share of the work. Only a terminal shows it."""
    if not sys.stderr.isatty() or multiprocessing.parent_process():
        yield lambda share: None
        return
    from tqdm import tqdm

    layout = "{desc} {percentage:3.0f}% |{bar}| {remaining} left"
    with tqdm(desc=label, total=1.000001, bar_format=layout, leave=False, delay=1) as bar:
        yield bar.update


def descendants() -> list[Any]:
    """The processes that this one started, less the trackers, which tidy up and end with it."""
    import psutil

    found = []
    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            if "resource_tracker" not in " ".join(process.cmdline()):
                found.append(process)
    return found


def end_workers() -> None:
    import psutil

    processes = descendants()
    for process in processes:
        try:
            process.kill()
        except psutil.Error:
            continue
    psutil.wait_procs(processes, timeout=2)
