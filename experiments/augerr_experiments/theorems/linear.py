"""Theorems 2.3.1 to 2.4.2 and 5.1.1, on Gaussian inputs with σ² = 1.

They depend on the inputs only through Sx and Sy. So those are drawn directly, as p rows with the
right moment and noise p/N, and N = 10,000 costs no more than N = 30.
"""

from collections.abc import Iterator

import numpy as np

from augerr._arrays import Array, dot, matvec
from augerr._level_sets import linear_level_set
from augerr._linear import expected_error as expected
from augerr._linear.augmented import choose_alpha, denominators, factors
from augerr._linear.spectrum import Fit, decompose
from augerr._search import minimise
from augerr_experiments.experiment import Block, Values

POOLED = 25
"""Input sets averaged in one repetition, where a theorem averages over the inputs."""


def wishart_roots(block: Block, stream: str, n_rows: int, size: int) -> Array:
    """Roots (reps, POOLED, p, p) of the moment of n_rows unit normal rows (Bartlett, 1933)."""
    roots = np.triu(block.normal(stream, POOLED, size, size), 1)
    generators = block.generators(f"{stream} diagonal")
    squares = [rng.chisquare(n_rows - np.arange(size), (POOLED, size)) for rng in generators]
    np.einsum("...ii->...i", roots)[...] = np.sqrt(squares)
    return np.asarray(roots / np.sqrt(n_rows))


class Problems:
    def __init__(self, block: Block, n_train: int, size: int, snr: float) -> None:
        self.block, self.n_train, self.size, self.snr = block, n_train, size, snr
        self.train_root = wishart_roots(block, "theorem train", n_train, size)
        self.test_root = wishart_roots(block, "theorem test", n_train, size)
        direction = block.normal("theorem target", POOLED, size)
        self.target = direction * np.sqrt(snr / dot(direction, direction))[..., None]
        self.features, self.noise = np.sqrt(size) * self.train_root, size / n_train

    def clean(self, root: Array, count: int = 1) -> Fit:
        features = self.features[:, :count]
        root = root if root.ndim == 2 else root[:, :count]
        return decompose(features, root).fit(matvec(features, self.target[:, :count]))

    def error(self, clean: Fit, alpha: Array | float) -> Array:
        return expected.spectral_error(
            clean, factors(clean.spectrum, alpha)[..., None, :], self.noise
        )[..., 0]

    def best_gain(self, clean: Fit) -> Array:
        """The fall in (2.10) at α*, which at large N can be 1e-11 of the error.

        So it is summed without that cancellation, and α* is refined past the usual search.
        """
        eigenvalues = clean.spectrum.eigenvalues[..., None, :]
        signal, noise = clean.coordinates[..., None, :] ** 2, 1 / self.n_train

        def rise(alpha: Array) -> Array:
            excess = alpha[..., None] * (eigenvalues - 1)
            miss = -excess / (1 + excess)
            return dot(eigenvalues, miss**2 * signal + miss * (miss + 2) * noise)

        rough = expected.best_alpha(clean, self.noise)[..., None]
        return -rise(minimise(rise, rough + np.linspace(-1e-5, 1e-5, 3))[..., None])[..., 0]

    def values(self, panel: str, series: str, quantity: str, values: Array) -> Values:
        return Values(series, quantity, self.n_train, values.ravel(), panel)

    def gains(self, panel: str, at_zero: Array, fall: Array) -> Iterator[Values]:
        yield self.values(panel, "measured", "gain", fall / at_zero)
        yield self.values(panel, "measured", "share", fall > 0)

    def pooled_alpha(self, clean: Fit, root: Array) -> Array:
        """The α that minimises the error averaged over the inputs too, over the printed value."""
        printed = expected.asymptotic_alpha(self.size, self.n_train, self.snr)
        # This slope has mean zero and most of the sampling noise, so it is taken out.
        noise_slope = ((self.train_root**2).sum((-2, -1)) - (root**2).sum((-2, -1))).mean(-1)

        def pooled(alpha: Array) -> Array:
            each = alpha[..., None, :]
            shrinkage = 1 / denominators(clean.spectrum.eigenvalues[..., None, :], each, each)
            error = expected.spectral_error(clean, shrinkage, self.noise).mean(axis=-2)
            return np.asarray(error - 2 * alpha * noise_slope[:, None] / self.n_train)

        return minimise(pooled, np.linspace(0, min(5 * printed, 0.99), 8)) / printed

    def substituted_gain(self, clean: Fit) -> Array:
        """What the solution at α′ saves on least squares, over a ± pair of noise draws."""
        draws = self.block.normal("theorem noise", POOLED, self.size) * np.sqrt(self.noise)
        noisy = clean.spectrum.fit(clean.targets + np.array([draws, -draws]))
        freedom = self.n_train - self.size
        generators = self.block.generators("theorem noise estimate")
        estimate = np.array([rng.chisquare(freedom, POOLED) / freedom for rng in generators])
        shrinkage = factors(clean.spectrum, expected.best_alpha(noisy, self.noise * estimate))
        before, after = (q * noisy.coordinates - clean.coordinates for q in (1, shrinkage))
        return np.asarray(dot(before**2 - after**2, clean.spectrum.eigenvalues).mean(axis=0))


def input_information(problems: Problems) -> Iterator[Values]:
    """The theorems on test inputs, with M = N, and their twins for a known distribution."""
    cases = (
        (("2.3.1", "2.3.3", "2.3.4", "2.4.1"), problems.test_root, problems.n_train),
        (("2.3.5", "2.3.6", "2.3.7", "2.4.2"), np.eye(problems.size), np.inf),
    )
    for (exists, best, gain, substitution), root, n_test in cases:
        clean = problems.clean(root, POOLED)
        fall = problems.best_gain(clean)
        yield from problems.gains(exists, problems.error(clean, 0.0)[:, 0], fall[:, 0])
        over_printed = problems.pooled_alpha(clean, root)
        correction = expected.asymptotic_correction(problems.n_train, n_test)
        yield problems.values(best, "measured", "over_formula", over_printed)
        yield problems.values(best, "corrected", "over_formula", over_printed / correction)
        over_formula = fall / expected.second_order_gain(clean, problems.noise)
        yield problems.values(gain, "measured", "over_formula", over_formula[:, 0])
        realised = problems.substituted_gain(clean).sum(axis=-1) / fall.sum(axis=-1)
        yield problems.values(substitution, "measured", "realised_gain", realised)


def other_errors(problems: Problems) -> Iterator[Values]:
    """Theorem 2.3.8 for the parameter error, and 2.3.2 for a target with one feature too many."""
    clean = problems.clean(problems.test_root)
    outside = decompose(problems.features[:, :1, :, :-1], problems.test_root[:, :1, :, :-1]).fit(
        clean.targets
    )
    target, test_root = problems.target[:, :1], problems.test_root[:, :1]
    cases = {
        "2.3.8": (clean, np.eye(problems.size), target),
        "2.3.2": (outside, test_root[..., :-1], matvec(test_root, target)),
    }
    for panel, (fit, root, wanted) in cases.items():

        def error(
            shrinkage: Array, fit: Fit = fit, root: Array = root, wanted: Array = wanted
        ) -> Array:
            candidates = np.moveaxis(shrinkage, -2, 0)
            return np.moveaxis(
                expected.expected_error(fit, candidates, problems.noise, root, wanted).total, 0, -1
            )

        alphas = np.zeros(target.shape[:-1]), choose_alpha(fit.spectrum, error)
        at_zero, at_best = (error(factors(fit.spectrum, alpha)[..., None, :]) for alpha in alphas)
        yield from problems.gains(panel, at_zero, at_zero - at_best)


def level_sets(problems: Problems) -> Iterator[Values]:
    """Lemma and theorem 5.1.1, at levels δ of 1/N and 2/N, from sampled models."""
    clean = problems.clean(np.eye(problems.size))
    noise = problems.block.normal("theorem level noise", 1, problems.size) * np.sqrt(problems.noise)
    fit, target = clean.spectrum.fit(clean.targets + noise), problems.target[:, :1]
    levels = np.array([0.0, 1.0, 2.0]) / problems.n_train
    errors = []
    for level in levels:  # fresh models at each level, or the theorem would hold by construction
        normals = problems.block.normal(
            f"theorem models {level * problems.n_train:.0f}", 1, 50, problems.size
        )
        miss = linear_level_set(fit, level[None], normals) - target[..., None, None, :]
        errors.append(dot(miss, miss).mean(axis=-1) * problems.n_train)
    yield problems.values("lemma 5.1.1", "measured", "rise", errors[1] - errors[0])
    yield problems.values("5.1.1", "measured", "rise", errors[2] - errors[1])
