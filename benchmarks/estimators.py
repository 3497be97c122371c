"""One fit on 100,000 rows by 100 columns, with as many unlabeled, on one thread"""

from functools import partial

import numpy as np
from sklearn.linear_model import RidgeCV

from augerr import AugmentedRegression, TransductiveRidge
from benchmarks.timing import peak_megabytes, seconds, show

ROWS = 100_000


def run() -> None:
    rng = np.random.default_rng(0)
    inputs, unlabeled = rng.normal(size=(2, ROWS, 100))
    targets = inputs @ rng.normal(size=100) + rng.normal(size=ROWS)
    for model in (TransductiveRidge(), AugmentedRegression()):
        whole, half = (
            partial(model.fit, inputs[:n], targets[:n], unlabeled[:n]) for n in (ROWS, ROWS // 2)
        )
        own, own_half, ridge = seconds(
            whole, half, lambda: RidgeCV().fit(inputs, targets), rounds=5
        )
        name = type(model).__name__
        show(f"{name}: time over RidgeCV's", own / ridge, most=2)
        show(f"{name}: time over that for half the rows", own / own_half, most=2.5)
        show(
            f"{name}: memory over that for half the rows",
            peak_megabytes(whole) / peak_megabytes(half),
            most=2.2,
        )
