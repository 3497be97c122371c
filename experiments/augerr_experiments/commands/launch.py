"""Hand a sweep's jobs to one of Hydra's launchers.

`@hydra.main` is not used: it fails on Python 3.14, and stops merging at the first failed job.
"""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from hydra import compose, initialize_config_dir
from hydra._internal.callbacks import Callbacks
from hydra.core.global_hydra import GlobalHydra
from hydra.core.plugins import Plugins
from hydra.errors import HydraException
from hydra.types import HydraContext

from augerr_experiments import paths
from augerr_experiments.engine import store, workers
from augerr_experiments.engine.jobs import Job
from augerr_experiments.engine.runner import FanOut
from augerr_experiments.errors import UserError


class Task(NamedTuple):
    job: Job
    folder: Path


def attempt(task: Task, fan_out: FanOut | None = None) -> str | None:
    """Run one job of a sweep, and return its error instead of raising it."""
    try:
        store.run_into(task.job, task.folder, fan_out=fan_out)
    except Exception as error:
        return str(error) if isinstance(error, UserError) else f"{type(error).__name__}: {error}"
    return None


def _attempt_numbered(tasks: Sequence[Task], config: Any) -> str | None:
    return attempt(tasks[config.task])


class Launcher:
    def __init__(self, figure: str, overrides: list[str], root: Path) -> None:
        quiet = ["hydra/job_logging=none", "hydra/hydra_logging=none"]
        try:
            with initialize_config_dir(str(paths.CONF), version_base="1.3"):
                self._config = compose(
                    "config", [f"figure={figure}", *quiet, *overrides], return_hydra_config=True
                )
                self._loader = GlobalHydra.instance().config_loader()
        except HydraException as error:
            raise UserError(
                f"Hydra refuses {' '.join(overrides)}: {str(error).splitlines()[0]}. The joblib "
                "and submitit launchers need the extra augerr[launchers]."
            ) from None
        self._config.hydra.sweep.dir = str(root.resolve() / "launcher")
        self._kind = str(self._config.hydra.launcher._target_).rpartition(".")[2]

    def run(self, tasks: Sequence[Task]) -> list[str | None]:
        if self._kind not in ("SlurmLauncher", "BasicLauncher"):
            tasks = [Task(task.job.serial(), task.folder) for task in tasks]
        # submitit's local executor starts every job that it is given at once.
        size = workers.every_core() if self._kind == "LocalLauncher" else len(tasks)
        waves = [tasks[start : start + size] for start in range(0, len(tasks), size)]
        return [error for wave in waves for error in self._launch(wave)]

    def _launch(self, tasks: Sequence[Task]) -> list[str | None]:
        context = HydraContext(self._loader, Callbacks(self._config))
        try:
            launcher = Plugins.instance().instantiate_launcher(
                context, partial(_attempt_numbered, tasks), self._config
            )
            returned = launcher.launch(
                [[f"figure={task.job.name}", f"+task={n}"] for n, task in enumerate(tasks)], 0
            )
            return [job.return_value for job in returned]
        except Exception as error:
            if self._kind == "LocalLauncher":
                import psutil

                psutil.wait_procs(workers.descendants())
            first_line = (str(error).strip() or type(error).__name__).splitlines()[0]
            return [
                f"the launcher reported: {first_line} Logs are in {self._config.hydra.sweep.dir}"
            ] * len(tasks)
