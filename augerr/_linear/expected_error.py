"""Errors averaged over the training noise, for a known target (§2.3).

None includes the test noise: add σ² to a test or generalization error for the thesis's value.
"""

from typing import NamedTuple

import numpy as np

from augerr._arrays import Array, dot, matvec
from augerr._linear.augmented import Parameter, choose_alpha
from augerr._linear.information import sample_root
from augerr._linear.spectrum import Fit


class BiasVariance(NamedTuple):
    bias_squared: Array
    variance: Array

    @property
    def total(self) -> Array:
        return np.asarray(self.bias_squared + self.variance)


def expected_error(
    clean: Fit, factors: Array, noise_variance: Parameter, root: Array, wanted: Array
) -> BiasVariance:
    """(2.19): the mean of ‖root w − wanted‖², where `clean` fits the noise-free targets."""
    if clean.centred:
        raise ValueError("The expected error is for uncentred targets; fit with centre=False.")
    spectrum = clean.spectrum
    miss = matvec(root, clean.weights(factors)) - wanted
    seen = (root @ spectrum.directions).mT
    spread = dot(factors**2 * clean.noise_share, dot(seen, seen))
    return BiasVariance(dot(miss, miss), noise_variance * spread / spectrum.n_train)


def expected_test_error(
    clean: Fit, factors: Array, noise_variance: Parameter, test_features: Array, test_targets: Array
) -> BiasVariance:
    """(2.10), and (2.14) when the noise-free targets lie outside the model."""
    wanted = test_targets / np.sqrt(test_targets.shape[-1])
    return expected_error(clean, factors, noise_variance, sample_root(test_features), wanted)


def expected_generalization_error(
    clean: Fit, factors: Array, noise_variance: Parameter, root: Array, target: Array
) -> BiasVariance:
    """(2.16), for target weights (..., p) and a root of the features' true second moment."""
    return expected_error(clean, factors, noise_variance, root, matvec(root, target))


def expected_parameter_error(
    clean: Fit, factors: Array, noise_variance: Parameter, target: Array
) -> BiasVariance:
    """(2.35)."""
    return expected_error(clean, factors, noise_variance, np.eye(target.shape[-1]), target)


def spectral_error(clean: Fit, factors: Array, noise_variance: Parameter) -> Array:
    """(2.10) for candidate factors (..., K, r), under the Sy that the spectrum was made with."""
    eigenvalues = clean.spectrum.eigenvalues
    noise = np.asarray(noise_variance)[..., None] / clean.spectrum.n_train
    bias = matvec((factors - 1) ** 2, eigenvalues * clean.coordinates**2)
    return np.asarray(bias + matvec(factors**2, eigenvalues * clean.noise_share * noise))


def best_alpha(clean: Fit, noise_variance: Parameter) -> Array:
    """α*, the exact minimum of (2.10)."""
    return choose_alpha(clean.spectrum, lambda q: spectral_error(clean, q, noise_variance))


def second_order_alpha(clean: Fit, noise_variance: Parameter) -> Array:
    """α* to second order (2.29), or (2.33) for a known distribution."""
    slope, bias, variance = _expansion(clean, noise_variance)
    return np.asarray(-slope / (bias + variance))


def second_order_gain(clean: Fit, noise_variance: Parameter) -> Array:
    """The fall in expected error at α* by theorems 2.3.4 and 2.3.7."""
    slope, bias, _ = _expansion(clean, noise_variance)
    return np.asarray(slope**2 / bias)


def _expansion(clean: Fit, noise_variance: Parameter) -> tuple[Array, Array, Array]:
    """The coefficients of 2α and of α² in (2.30). The eigenvalues of R are 1 − λ."""
    eigenvalues = clean.spectrum.eigenvalues * clean.spectrum.kept
    r, noise = 1 - eigenvalues, noise_variance / clean.spectrum.n_train
    bias = dot(eigenvalues * r**2, clean.coordinates**2)
    return noise * dot(eigenvalues, r), bias, 3 * noise * dot(eigenvalues, r**2)


def asymptotic_alpha(n_weights: int, n_train: int, snr: float) -> float:
    """α* as printed in (2.15) and (2.18)."""
    return n_weights / (n_train * snr)


def asymptotic_correction(n_train: int, n_test: float = np.inf) -> float:
    """The factor that (2.15) lacks for Gaussian inputs; 2 for a known distribution."""
    return (2 / n_train + 1 / n_test) / (1 / n_train + 1 / n_test)
