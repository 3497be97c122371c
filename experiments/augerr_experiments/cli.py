"""The `augerr` command. Each sub-command imports what it needs, and no more."""

import argparse
import gc
import io
import os
import signal
import sys
import warnings
from collections.abc import Callable
from pathlib import Path
from types import FrameType

from augerr_experiments.errors import UserError

METHODS = ("transductive_ridge", "augmented", "two_parameters", "least_squares", "network")


def _table_options(command: argparse.ArgumentParser, out: str) -> None:
    command.add_argument("--target", required=True, metavar="COLUMN")
    command.add_argument("--out", required=True, type=Path, metavar=out)
    command.add_argument(
        "--features", nargs="+", metavar="COLUMN", help="input columns (default: all the others)"
    )
    command.add_argument("--separator", help="cell separator (default: comma, semicolon or tab)")
    command.add_argument(
        "--decimal", choices=(".", ","), default=".", metavar="MARK", help=". or ,"
    )
    command.add_argument("--encoding", default="utf-8", help="such as cp1252 or utf-16")
    command.add_argument(
        "--skip-rows", type=int, default=0, metavar="N", help="lines above the header"
    )


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("augerr", description="Replicate Cataltepe's 1998 thesis.")
    add = parser.add_subparsers(dest="command", required=True, metavar="COMMAND").add_parser
    run = add("run", help="run an experiment: figure=NAME [key=value ...]")
    run.add_argument("overrides", nargs="*", metavar="key=value")
    run.add_argument("-m", "--multirun", action="store_true", help="sweep over key=a,b,c")
    run.add_argument("-c", "--cfg", choices=["job"], help="show the keys and values, and stop")
    add("list", help="every experiment and what it shows")
    check = add("check", help="recompute and compare with the reference data")
    check.add_argument("names", nargs="*", metavar="NAME[/VARIANT]")
    check.add_argument("--all", action="store_true", help="also slow and outside-data variants")
    add("plot", help="redraw a run folder's picture").add_argument("folder", type=Path)
    report = add("report", help="write the replication report")
    report.add_argument("--out", type=Path, default=Path("docs/replication.md"), metavar="FILE")
    predict = add("predict", help="fit on one CSV file and predict the rows of another")
    predict.add_argument("train", type=Path, metavar="TRAIN.csv")
    predict.add_argument("test", type=Path, metavar="TEST.csv")
    predict.add_argument("--method", choices=METHODS, default=METHODS[0])
    _table_options(predict, "FILE")
    compare = add("compare", help="find which method suits a CSV file")
    compare.add_argument("data", type=Path, metavar="DATA.csv")
    _table_options(compare, "FOLDER")
    compare.add_argument("--reps", type=int, default=200, help="random splits (default: 200)")
    compare.add_argument("--seed", type=int, default=0)
    compare.add_argument("--n-train", type=int, nargs="+", metavar="N", help="training set sizes")
    compare.add_argument("--n-test", type=int, metavar="M", help="test set size")
    return parser


def _dispatch(arguments: list[str] | None) -> int:
    parser = _parser()
    options, rest = parser.parse_known_args(arguments)
    # argparse gives up on positional arguments once it has passed a flag such as -m.
    if rest and (options.command != "run" or any(word.startswith("-") for word in rest)):
        parser.error(f"unrecognized arguments: {' '.join(rest)}")
    if options.command in ("predict", "compare"):
        from augerr_experiments.commands import own_data

        return (own_data.predict if options.command == "predict" else own_data.compare)(options)
    if options.command == "check":
        from augerr_experiments.commands.check import check

        return check(options.names, options.all)
    if options.command == "report":
        from augerr_experiments.commands.report import write_report

        return write_report(options.out)
    from augerr_experiments.commands import run

    if options.command == "run":
        return run.run(options.overrides + rest, options.multirun, options.cfg is not None)
    return run.plot(options.folder) if options.command == "plot" else run.list_experiments()


def _interrupt(number: int, frame: FrameType | None) -> None:
    for each in (signal.SIGINT, signal.SIGTERM):
        signal.signal(each, signal.SIG_IGN)  # let the clean-up finish
    raise KeyboardInterrupt(number)


def guarded(command: Callable[[], int]) -> int:
    """Turn bad input, failed writes and signals into one line and a non-zero status."""
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, _interrupt)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # for terminals that lack α
    gc.set_threshold(100_000)  # else a fifth of a short run goes to scanning imported modules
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
        from augerr_experiments.engine.workers import end_workers

        end_workers()
        message = "Interrupted. Finished results are intact, and a sweep resumes from them."
        status = 128 + (interrupt.args[0] if interrupt.args else signal.SIGINT)
    print(f"augerr: {message}", file=sys.stderr)
    return status


def main(arguments: list[str] | None = None) -> int:
    return guarded(lambda: _dispatch(arguments))
