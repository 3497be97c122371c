"""The public interface. `python tests/interface.py > tests/released.json` records a release."""

import argparse
import importlib
import inspect
import json
import re

from augerr_experiments._cli.arguments import parser
from augerr_experiments._engine.catalogue import OURS
from augerr_experiments.api import paths

MODULES = ("augerr", "augerr.linear", "augerr.network", "augerr_experiments")
WITHOUT_SIGNATURE = ("Result", "UserError")
"""Only `run` and `load` make the first, and the second takes what any exception does."""


def _arguments(function):
    """In order, with a star before those that go by keyword only, and each plain default."""
    listed = []
    for name, parameter in inspect.signature(function).parameters.items():
        if parameter.kind in (parameter.KEYWORD_ONLY, parameter.VAR_KEYWORD):
            name = f"*{name}"
        if isinstance(parameter.default, int | float | str | None):
            name = f"{name}={parameter.default!r}"
        elif parameter.default is not parameter.empty:
            name = f"{name}=..."
        listed.append(name)
    return listed


def _members(name, cls):
    for base in reversed(cls.__mro__):
        if not base.__module__.startswith("augerr"):
            continue
        for member in [*vars(base), *inspect.get_annotations(base)]:
            value = getattr(cls, member, None)
            if not member.startswith(("_", "model_")):
                yield f"{name}.{member}", _arguments(value) if inspect.isfunction(value) else []


def _python():
    for module in map(importlib.import_module, MODULES):
        for export in module.__all__:
            name, value = f"{module.__name__}.{export}", getattr(module, export)
            is_called = callable(value) and export not in WITHOUT_SIGNATURE
            yield name, _arguments(value) if is_called else []
            if inspect.isclass(value):
                yield from _members(name, value)


def _words():
    (commands,) = (a for a in parser()._actions if isinstance(a, argparse._SubParsersAction))
    for name, command in commands.choices.items():
        flags = [flag for action in command._actions for flag in action.option_strings]
        yield f"augerr {name}", flags
    for name in sorted(OURS.files()):
        yield f"figure={name} variants", list(OURS.entry(name).variants)
        yield f"figure={name} keys", list(OURS.defaults(name))
    makefile = (paths.CHECKOUT / "Makefile").read_text(encoding="utf-8")
    yield "make", re.findall(r"^([a-z]+):", makefile, re.MULTILINE)


def interface():
    return {"python": dict(_python()), "words": dict(_words())}


if __name__ == "__main__":
    sections = []
    for title, section in interface().items():
        lines = [f"  {json.dumps(name)}: {json.dumps(items)}" for name, items in section.items()]
        sections.append(f'"{title}": {{\n' + ",\n".join(lines) + "\n}")
    print("{" + ",\n".join(sections) + "}")
