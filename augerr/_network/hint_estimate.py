"""The estimate of the test error from an invariance hint (4.14)."""

from collections.abc import Sequence

import numpy as np

from augerr._network.losses import LossTerm
from augerr._network.objective import Evaluation, RowErrors, Slope, Term, WeightedSum


def hint_estimate(
    training: LossTerm, invariances: Sequence[Term], mean_term: bool = False
) -> WeightedSum:
    """E0/2 + E1/4 + μ̂²/2, to stop on or descend on. The thesis's experiments take μ = 0.

    Each invariance estimates the same 2σ² (4.10), so several are averaged into E1.
    """

    def squared_mean(evaluation: Evaluation) -> RowErrors:
        forward = evaluation.on(training.inputs)
        miss = forward.outputs - training.targets
        mean = np.broadcast_to(miss.mean(axis=-1, keepdims=True), miss.shape)
        return RowErrors(mean**2, [Slope(forward, 2 * mean)])

    terms: list[tuple[float, Term]] = [(0.5, training)]
    terms += [(0.25 / len(invariances), invariance) for invariance in invariances]
    return WeightedSum([*terms, (0.5, squared_mean)] if mean_term else terms)
