"""A program written against the last release keeps working: nothing that it may name is gone."""

import json
from pathlib import Path

from interface import interface

RELEASED = json.loads(Path(__file__).with_name("released.json").read_text(encoding="utf-8"))


def _still_binds(released, today):
    """Positions and plain defaults stay, and each new argument has a default."""
    by_name = {argument.lstrip("*").partition("=")[0]: argument for argument in today}
    for position, argument in enumerate(released):
        name, _, default = argument.lstrip("*").partition("=")
        now = by_name.pop(name, None)
        if now is None or (default and "=" not in now):
            return False
        if default not in ("", "...", now.partition("=")[2]):
            return False
        if not argument.startswith("*") and (now.startswith("*") or today.index(now) != position):
            return False
    return all("=" in argument for argument in by_name.values())


def test_what_counts_as_a_break():
    released = ["a", "b=1", "*c=2"]
    assert _still_binds(released, ["a=0", "b=1", "d=3", "c=2"])
    for today in (["b=1", "a"], ["a", "b=2", "*c=2"], ["a", "*b=1", "*c=2"], [*released, "*d"]):
        assert not _still_binds(released, today)


def test_every_released_name_argument_flag_key_and_target_remains():
    today = interface()
    broken = [
        (name, arguments, today["python"].get(name))
        for name, arguments in RELEASED["python"].items()
        if name not in today["python"] or not _still_binds(arguments, today["python"][name])
    ]
    for name, words in RELEASED["words"].items():
        broken += [(name, word) for word in words if word not in today["words"].get(name, ())]
    assert not broken, "\n".join(map(str, broken))
