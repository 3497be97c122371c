"""Figure 2.3: the expected error over α, with its minimum α* and the substituted α′."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from augerr._arrays import Array
from augerr._linear.augmented import augmented_weights, factors
from augerr._linear.expected_error import best_alpha, spectral_error
from augerr._linear.substitution import substitute
from augerr_experiments.chapter2.problem import Linear, Problem
from augerr_experiments.claims import Claim, Results, above, below, usually
from augerr_experiments.experiment import Block, Curve, Experiment, Values, along
from augerr_experiments.plotting.panels import grid, plot_ratios, reference_line
from augerr_experiments.plotting.style import BLACK
from augerr_experiments.settings import Index, Snr

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from augerr_experiments.engine.run_folder import Stored


class AlphaCurve(Linear):
    run: Index
    run_snr: Snr


class Alphas:
    def __init__(self, settings: Linear, block: Block) -> None:
        self.problem = Problem.of(settings, block)
        self.clean = self.problem.fit.spectrum.fit(self.problem.clean)
        self.best = best_alpha(self.clean, 1.0)
        self.substituted = substitute(self.problem.fit, settings.plug_in)

    def expected(self, alpha: Array | float) -> Array:
        """(2.10) without the test noise, for an α that does not depend on the noise."""
        candidates = factors(self.clean.spectrum, alpha)[..., None, :]
        return spectral_error(self.clean, candidates, 1.0)[..., 0]


def simulate(settings: AlphaCurve, block: Block) -> Iterator[Values]:
    alphas = Alphas(settings, block)
    problem, at_zero = alphas.problem, alphas.expected(0.0)
    as_if_fixed = alphas.expected(alphas.substituted) / at_zero
    change = problem.test_error(augmented_weights(problem.fit, alphas.substituted))
    change -= problem.test_error(problem.fit.weights())
    between = (alphas.substituted * alphas.best > 0) & (abs(alphas.substituted) < abs(alphas.best))
    snr = settings.snr
    yield from along(snr, "best", "alpha", alphas.best)
    yield from along(snr, "substituted", "alpha", alphas.substituted)
    yield from along(snr, "between", "share", between)
    yield from along(snr, "gains_if_between", "share", as_if_fixed < 1, applies=between)
    yield from along(snr, "best", "error_ratio", alphas.expected(alphas.best) / at_zero)
    yield from along(snr, "as_if_fixed", "error_ratio", as_if_fixed)
    yield from along(snr, "realised", "error_ratio", 1 + change / at_zero)


def curves(settings: AlphaCurve, block: Block) -> Iterator[Curve]:
    one = settings.model_copy(update={"snr": (settings.run_snr,)})
    alphas = Alphas(one, block.only(settings.run))
    marks = {"best": alphas.best.item(), "substituted": alphas.substituted.item(), "zero": 0.0}
    low, high = min(marks.values()), max(marks.values())
    axis = np.linspace(low - 0.1 * (high - low), high + 0.7 * (high - low), 80)
    eigenvalues = alphas.clean.spectrum.eigenvalues
    axis = axis[(1 + axis[:, None] * (eigenvalues - 1)).min(axis=-1) > 1e-3]
    yield Curve("expected_error", axis, alphas.expected(axis[None])[0])
    for name, alpha in marks.items():
        yield Curve(name, np.array([alpha]), alphas.expected(alpha)[0])


def claims(settings: AlphaCurve, results: Results) -> Iterator[Claim]:
    yield Claim(
        "between_gains",
        "thesis figure 2.3",
        "An α′ between 0 and α* has a lower expected error than least squares.",
        above(results("gains_if_between", "share"), 0.95, "share"),
    )
    yield Claim(
        "usually_between",
        "thesis §2.8.8",
        "The substituted α′ usually lies between 0 and α*.",
        usually(results("between", "share")),
    )
    yield Claim(
        "depends_on_noise",
        "our erratum",
        "The error at α′ is higher than the proof's, which treats α′ as independent of the noise.",
        below(results("as_if_fixed"), results("realised")),
    )


def draw(figure: Figure, stored: Stored) -> None:
    one, many = grid(figure, 1, 2)
    lines = stored.lines()
    if "expected_error" in lines:
        one.plot(*lines["expected_error"], color=BLACK)
    reference_line(one, lines["zero"][1][0])
    for name, text in {"zero": "least squares", "substituted": "α′", "best": "α*"}.items():
        (x,), (y,) = lines[name]
        one.plot(x, y, "o", color=BLACK)
        one.annotate(text, (x, y), (5, 7), textcoords="offset points")
    title = f"One problem at SNR {stored.settings['run_snr']:g}"
    one.set(title=title, xlabel="augmentation parameter α", ylabel="expected test error (2.10)")
    labels = {"best": "at α*", "as_if_fixed": "at α′, as if fixed", "realised": "at α′, realised"}
    plot_ratios(many, stored, "least squares", labels=labels)
    many.set(
        title="All problems: mean ± standard error", ylabel="error / expected for least squares"
    )


FIG2_3 = Experiment(AlphaCurve, draw, simulate, claims, curves, size=(9, 4.4))
