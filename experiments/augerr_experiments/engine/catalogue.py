"""The experiments, as their YAML files describe them."""

import difflib
import importlib
import re
from collections.abc import Iterable
from functools import cache
from typing import Any

import yaml
from hydra import compose, initialize_config_dir
from omegaconf import OmegaConf
from pydantic import Field

from augerr_experiments import paths
from augerr_experiments.errors import UserError
from augerr_experiments.experiment import Experiment
from augerr_experiments.settings import Validated


class Variant(Validated):
    about: str
    set: dict[str, Any] = Field(default_factory=dict)
    slow: bool = False
    outside_data: bool = False
    probe: bool = False
    """A short run that exists for `augerr check`, and has no claims."""


class Entry(Validated):
    """The `experiment` section of a figure's YAML."""

    code: str
    group: str
    title: str
    heavy: bool = False
    """Among the longest to run, so that a batch of experiments starts it first."""
    departures: list[str] = Field(default_factory=list)
    variants: dict[str, Variant] = Field(default_factory=dict)

    @property
    def all_variants(self) -> dict[str, Variant]:
        return {"default": Variant(about="The plain run."), **self.variants}


def suggest(word: str, choices: Iterable[str]) -> str:
    close = difflib.get_close_matches(word.lower(), list(choices), n=1)
    return f" Did you mean {close[0]}?" if close else ""


def groups() -> dict[str, dict[str, Any]]:
    return dict(yaml.safe_load((paths.CONF / "groups.yaml").read_text(encoding="utf-8")))


def headings() -> dict[str, tuple[str, str]]:
    """Each experiment's group and title, in reading order. This skips Hydra, to be quick."""
    found = {}
    for path in (paths.CONF / "figure").glob("*.yaml"):
        section = yaml.safe_load(path.read_text(encoding="utf-8"))["experiment"]
        found[path.stem] = section["group"], section["title"]
    order = list(groups())

    def place(name: str) -> tuple[int, bool, str]:
        padded = re.sub(r"\d+", lambda digits: digits[0].zfill(3), name)
        return order.index(found[name][0]), not name[-1].isdigit(), padded

    return {name: found[name] for name in sorted(found, key=place)}


@cache
def load(name: str) -> tuple[Entry, dict[str, Any]]:
    """An experiment's description, and its keys with their default values."""
    known = [path.stem for path in (paths.CONF / "figure").glob("*.yaml")]
    if name not in known:
        raise UserError(
            f"figure={name} is no experiment.{suggest(name, known)} `augerr list` names them all."
        )
    with initialize_config_dir(str(paths.CONF), version_base="1.3"):
        config = OmegaConf.to_container(compose("config", [f"figure={name}"]))
    assert isinstance(config, dict)
    keys = {str(key): value for key, value in config.items()}
    return Entry.model_validate(keys.pop("experiment")), keys


def experiment_at(code: str) -> Experiment[Any]:
    """The experiment that `module:NAME` points to, within this package."""
    module, _, attribute = code.partition(":")
    found = getattr(importlib.import_module(f"augerr_experiments.{module}"), attribute)
    assert isinstance(found, Experiment)
    return found
