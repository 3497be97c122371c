"""Python's garbage collector, set for a process that is ours alone."""

import atexit
import gc


def collect_less_garbage() -> None:
    """Otherwise a fifth of a short run goes to scanning the imported modules, again at its exit."""
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
