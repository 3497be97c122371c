"""What an experiment supplies, and what it is given. It knows nothing of workers or files."""

from __future__ import annotations

import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Generic, NamedTuple, TypeVar

import numpy as np

from augerr._arrays import Array
from augerr_experiments.settings import Settings

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from augerr_experiments.claims import Claim, Results
    from augerr_experiments.engine.run_folder import Stored

S = TypeVar("S", bound=Settings)


class Table(NamedTuple):
    source: str
    """A file's name, without its folder."""
    inputs: Array
    targets: Array


class Values(NamedTuple):
    """One number for each repetition of a block. NaN marks a failure."""

    series: str
    quantity: str
    x: float
    values: Array
    panel: str = ""
    applies: Array | None = None
    """The repetitions that have this number at all, if not every one."""


class Curve(NamedTuple):
    """Something drawn that is no statistic: a history, a fitted function, a level set."""

    series: str
    x: Array
    y: Array
    panel: str = ""


def along(
    xs: Sequence[float] | Array,
    series: str,
    quantity: str,
    values: Array,
    panel: str = "",
    applies: Array | None = None,
) -> Iterator[Values]:
    """Values for each x, from an array (xs, repetitions)."""
    for index, x in enumerate(xs):
        where = None if applies is None else applies[index]
        yield Values(series, quantity, float(x), values[index], panel, where)


def ratios(
    xs: Sequence[float], errors: Mapping[str, Array], baseline: str, panel: str = ""
) -> Iterator[Values]:
    """Each method's test errors (xs, repetitions), and their ratios to the baseline's."""
    for series, error in errors.items():
        yield from along(xs, series, "test_error", error, panel)
        if series != baseline:
            yield from along(xs, series, "error_ratio", error / errors[baseline], panel)


@dataclass(frozen=True)
class Block:
    """Some repetitions. Their draws depend only on the seed, the stream's name and their index."""

    seed: int
    reps: range
    tables: Mapping[str, Table] = field(default_factory=dict, compare=False)

    def generators(self, stream: str) -> list[np.random.Generator]:
        """One for each repetition. Figures that name the same stream share its draws."""
        key = zlib.crc32(stream.encode())
        seeds = (np.random.SeedSequence(self.seed, spawn_key=(key, rep)) for rep in self.reps)
        return [np.random.Generator(np.random.PCG64(seed)) for seed in seeds]

    def normal(self, stream: str, *shape: int) -> Array:
        return np.stack([rng.standard_normal(shape) for rng in self.generators(stream)])

    def uniform(self, stream: str, *shape: int) -> Array:
        return np.stack([rng.random(shape) for rng in self.generators(stream)])

    def orders(self, stream: str, *shape: int) -> Array:
        """Permutations along the last axis."""
        return self.uniform(stream, *shape).argsort(axis=-1, kind="stable")

    def only(self, rep: int) -> Block:
        return Block(self.seed, range(rep, rep + 1), self.tables)


@dataclass(frozen=True)
class Experiment(Generic[S]):
    settings: type[S]
    draw: Callable[[Figure, Stored], None]
    simulate: Callable[[S, Block], Iterable[Values]] | None = None
    claims: Callable[[S, Results], Iterable[Claim]] | None = None
    curves: Callable[[S, Block], Iterable[Curve]] | None = None
    """Called once, with a block of repetition 0."""
    load: Callable[[S], Mapping[str, Table]] | None = None
    """Reads and checks the input tables, before any work."""
    x: str = "snr"
    """What x stands for: a config key, if there is one."""
    quantity: str = "error_ratio"
    """What a sweep draws."""
    chaotic: bool = False
    """Whether rounding can change single runs, so that only their statistics repeat."""
    size: tuple[float, float] = (7.0, 4.8)
