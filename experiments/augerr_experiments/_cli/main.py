"""The `augerr` command. Each sub-command imports what it needs, and no more."""

import importlib
import io
import os
import signal
import sys
import warnings
from collections.abc import Callable
from pathlib import Path
from types import FrameType

from augerr_experiments._cli import arguments as arguments_of
from augerr_experiments._engine.garbage import collect_less_garbage
from augerr_experiments.api.errors import UserError


def _dispatch(arguments: list[str] | None) -> int:
    parser = arguments_of.parser()
    options, rest = parser.parse_known_args(arguments)
    # argparse gives up on positional arguments once it has passed a flag such as -m.
    plain = not any(word.startswith("-") for word in rest)
    if plain and options.command in ("run", "list"):
        options.overrides += rest
    elif plain and options.command == "predict" and len(rest) == 1 and options.test is None:
        options.test = Path(rest[0])
    elif rest:
        parser.error(f"unrecognized arguments: {' '.join(rest)}")
    module, _, function = options.handler.partition(":")
    return int(getattr(importlib.import_module(f"augerr_experiments.{module}"), function)(options))


def _interrupt(number: int, frame: FrameType | None) -> None:
    for further in (signal.SIGINT, signal.SIGTERM):
        signal.signal(further, signal.SIG_IGN)  # let the clean-up finish
    raise KeyboardInterrupt(number)


def guarded(command: Callable[[], int]) -> int:
    """Turn bad input, failed writes and signals into one line and a non-zero status."""
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, _interrupt)
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A terminal may lack α. A file or a pipe gets UTF-8, whatever the system's own encoding.
        encoding = None if sys.stdout.isatty() else "utf-8"
        sys.stdout.reconfigure(encoding=encoding, errors="backslashreplace")
    collect_less_garbage()
    # joblib remarks on the tasks that an error or a signal cancels.
    warnings.filterwarnings("ignore", category=UserWarning, module="joblib")
    try:
        return command()
    except UserError as error:
        message, status = str(error), 2
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except OSError as error:
        message, status = f"{error}. Check the path, its permissions and the free space.", 1
    except MemoryError:
        message, status = "Out of memory. Use fewer rows, repetitions or workers.", 1
    except KeyboardInterrupt as interrupt:
        from augerr_experiments._engine.workers import end_workers

        end_workers()
        message = "Interrupted. Finished results are intact, and the same command resumes."
        status = 128 + (interrupt.args[0] if interrupt.args else signal.SIGINT)
    print(f"augerr: {message}", file=sys.stderr)
    return status


def main(arguments: list[str] | None = None) -> int:
    return guarded(lambda: _dispatch(arguments))
