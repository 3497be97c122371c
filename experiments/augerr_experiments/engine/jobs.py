"""From a name and overrides to a validated job. Every refusal happens here, before any work."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Any, Literal, Self, TypeVar

from omegaconf import OmegaConf
from omegaconf.errors import OmegaConfBaseException
from pydantic import BeforeValidator, Field, ValidationError, model_validator

from augerr_experiments.engine import catalogue
from augerr_experiments.errors import UserError
from augerr_experiments.experiment import Experiment, Table
from augerr_experiments.settings import Settings, Validated, Whole

_Model = TypeVar("_Model", bound=Validated)
_Text = Annotated[
    str, BeforeValidator(lambda v: str(v) if type(v) is int else v), Field(min_length=1)
]


class Execution(Validated):
    """The keys that say where work is done. They never change a result."""

    out: _Text | None = None
    n_jobs: Annotated[Whole, Field(ge=-1, le=256)] = -1
    backend: Literal["joblib", "dask"] = "joblib"
    scheduler: _Text | None = None

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.n_jobs == 0:
            raise ValueError("n_jobs=0 leaves no worker. Use 1 or more, or -1 for every core.")
        if self.scheduler and self.backend != "dask":
            raise ValueError(f"scheduler={self.scheduler} needs backend=dask as well.")
        return self

    @property
    def folder(self) -> Path | None:
        return Path(self.out).expanduser() if self.out else None


@dataclass(frozen=True)
class Job:
    name: str
    variant: str
    code: str
    title: str
    settings: Settings
    tables: Mapping[str, Table]
    execution: Execution
    probe: bool = False

    @property
    def experiment(self) -> Experiment[Any]:
        return catalogue.experiment_at(self.code)

    @property
    def label(self) -> str:
        return self.name if self.variant == "default" else f"{self.name}/{self.variant}"

    def serial(self) -> "Job":
        """The same job, for a process that is itself one of several workers."""
        return replace(self, execution=self.execution.model_copy(update={"n_jobs": 1}))


def validate(model: type[_Model], keys: Mapping[str, Any]) -> _Model:
    try:
        return model.model_validate(keys)
    except ValidationError as error:
        first = error.errors()[0]
        reason = first["msg"].removeprefix("Value error, ").replace("Input should", "it must")
        where = f"{first['loc'][0]}={keys.get(str(first['loc'][0]))}" if first["loc"] else ""
        raise UserError(f"{where} is refused: {reason}." if where else reason) from None


def make_job(name: str, overrides: Mapping[str, Any] | None = None) -> Job:
    entry, defaults = catalogue.load(name)
    overrides = overrides or {}
    for key in overrides:
        if key not in defaults:
            raise UserError(
                f"{name} has no key {key}.{catalogue.suggest(key, defaults)} "
                f"Its keys are {', '.join(defaults)}."
            )
    variant_name = str(overrides.get("variant", "default"))
    if variant_name not in entry.all_variants:
        raise UserError(
            f"variant={variant_name} is not one of {name}'s: {', '.join(entry.all_variants)}."
        )
    variant = entry.all_variants[variant_name]
    try:
        config = OmegaConf.create({**defaults, **variant.set, **overrides})
        resolved = OmegaConf.to_container(config, resolve=True)
    except OmegaConfBaseException as error:
        raise UserError(f"Cannot resolve {error.key}: {str(error).splitlines()[0]}") from None
    assert isinstance(resolved, dict)
    keys = {str(key): value for key, value in resolved.items() if key != "variant"}
    execution = validate(Execution, {key: keys.pop(key) for key in Execution.model_fields})
    experiment = catalogue.experiment_at(entry.code)
    settings = validate(experiment.settings, keys)
    tables = experiment.load(settings) if experiment.load else {}
    return Job(
        name, variant_name, entry.code, entry.title, settings, tables, execution, variant.probe
    )


def longest_first(jobs: list[Job]) -> list[Job]:
    """So that no worker is left with a long job while the others idle."""
    return sorted(jobs, key=lambda job: job.probe or not catalogue.load(job.name)[0].heavy)


def stored_variants(names: list[str], everything: bool = False) -> list[tuple[str, str]]:
    """The (experiment, variant) pairs that NAME, NAME/VARIANT or no name at all stand for."""
    pairs = []
    for wanted in names or catalogue.headings():
        name, _, only = wanted.partition("/")
        variants = catalogue.load(name)[0].all_variants
        quick = [key for key, v in variants.items() if everything or not (v.slow or v.outside_data)]
        pairs += [(name, variant) for variant in ([only] if only else quick)]
    return pairs
