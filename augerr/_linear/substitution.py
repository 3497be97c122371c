"""The substitution method (§2.4): minimise the expected error with estimates for w* and σ²."""

from typing import Literal

import numpy as np

from augerr._arrays import Array, dot, matvec
from augerr._linear.augmented import Criterion, Ends, choose_alpha, choose_alpha_pair
from augerr._linear.spectrum import Fit
from augerr._search import minimise

PlugIn = Literal["least_squares", "augmented"]


def _weigh_squares(values: Array, weights: Array) -> Array:
    return np.asarray(np.einsum("...kj,...kj,...j->...k", values, values, weights))


def substituted_error(
    fit: Fit, plug_in: PlugIn = "least_squares", root: Array | None = None
) -> Criterion:
    """(2.10), (2.16) or (2.24) as a function of the factors.

    `least_squares` puts w0 for the target, as the thesis does. `augmented` puts each candidate's
    own solution and residuals, as the NIPS 10 paper does. Weight decay does not make Sy diagonal,
    so it passes Sy's `root`.
    """
    spectrum, coordinates = fit.spectrum, fit.coordinates
    moment = None
    diagonal = spectrum.eigenvalues
    if root is not None:
        seen = root @ spectrum.directions
        moment = seen.mT @ seen
        diagonal = np.diagonal(moment, axis1=-2, axis2=-1)
    bias_weight = np.asfortranarray(diagonal * coordinates**2)
    variance_weight = np.asfortranarray(diagonal * fit.noise_share / spectrum.n_train)
    least_noise = fit.noise_variance[..., None]

    def criterion(factors: Array) -> Array:
        miss, noise = factors - 1, least_noise
        if plug_in == "augmented":
            noise = noise + fit.noise_scale[..., None] * _weigh_squares(miss, coordinates**2)
            miss = miss * factors
        if moment is None:
            bias = _weigh_squares(miss, bias_weight)
        else:
            miss = miss * coordinates[..., None, :]
            bias = dot(miss @ moment, miss)
        return np.asarray(bias + noise * (_weigh_squares(factors, variance_weight) + 1))

    return criterion


def substitute(fit: Fit, plug_in: PlugIn = "least_squares") -> Array:
    """α′ (...), the one parameter by substitution."""
    return choose_alpha(fit.spectrum, substituted_error(fit, plug_in))


def substitute_pair(fit: Fit, plug_in: PlugIn = "least_squares") -> tuple[Array, Array]:
    """(α1, α2) by substitution (§2.6.1)."""
    if plug_in == "augmented":
        return choose_alpha_pair(fit.spectrum, substituted_error(fit, plug_in))
    return best_pair(fit, fit.noise_variance)


def best_pair(fit: Fit, noise_variance: Array, ceiling: float = np.inf) -> tuple[Array, Array]:
    """The minimum of (2.24), with the fit as the target and no denominator above `ceiling`.

    The best overall multiple of q has a closed form, which leaves the tilt of q to search.
    """
    spectrum, ends = fit.spectrum, Ends(fit.spectrum)
    signal = spectrum.eigenvalues * fit.coordinates**2
    noise = spectrum.eigenvalues * fit.noise_share * noise_variance[..., None] / spectrum.n_train

    def profile(position: Array) -> tuple[Array, Array, Array]:
        tilt = np.exp(np.sinh(position))
        shape = ends.factors(np.ones(1), tilt)
        power = matvec(shape**2, signal + noise)
        multiple = np.divide(matvec(shape, signal), power, out=np.ones_like(power), where=power > 0)
        multiple = np.maximum(multiple, np.maximum(np.maximum(tilt, 1) / ceiling, 1e-12))
        best = multiple[..., None] * shape
        return matvec((best - 1) ** 2, signal) + matvec(best**2, noise), multiple, tilt

    position = minimise(lambda at: profile(at)[0], np.linspace(-3.4, 3.8, 55))
    _, multiple, tilt = profile(position[..., None])
    return ends.alphas(1 / multiple[..., 0], (tilt / multiple)[..., 0])
