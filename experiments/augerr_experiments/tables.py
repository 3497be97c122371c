"""The tables that ship in data/, and random splits of any table."""

from functools import cache
from typing import NamedTuple

import numpy as np

from augerr._arrays import Array, mean_square
from augerr_experiments import paths
from augerr_experiments.experiment import Table


@cache
def shipped(name: str, target: int = -1) -> Table:
    """The inputs are the columns before the target."""
    numbers = np.loadtxt(paths.DATA / f"{name}.csv", delimiter=",", skiprows=1, encoding="utf-8")
    return Table(f"{name}.csv", numbers[:, :target], numbers[:, target])


class Split(NamedTuple):
    inputs: Array
    targets: Array
    test_inputs: Array
    test_targets: Array

    def error(self, predictions: Array) -> Array:
        return mean_square(predictions - self.test_targets)


def split(table: Table, orders: Array, n_train: int, n_test: int) -> Split:
    """§2.5.1: the first rows of each order (reps, rows) are for testing, the next for training."""
    test, train = orders[:, :n_test], orders[:, n_test : n_test + n_train]
    return Split(table.inputs[train], table.targets[train], table.inputs[test], table.targets[test])
