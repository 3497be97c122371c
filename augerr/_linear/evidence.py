"""The marginal likelihood of weight decay, read as a Gaussian prior on the weights."""

import numpy as np

from augerr._arrays import Array, matvec
from augerr._linear.spectrum import Fit, Spectrum


def penalty_grid(spectrum: Spectrum) -> Array:
    """Decays (..., K) from well below Sx's least eigenvalue to well above its greatest."""
    reciprocals = spectrum.eigenvalues
    return np.asarray(
        np.geomspace(1e-4 / reciprocals.max(axis=-1), 1e3 / reciprocals.min(axis=-1), 100, axis=-1)
    )


def log_evidence(fit: Fit, decays: Array) -> Array:
    """log p(targets | decay) (..., K) up to a constant, for a fit in a `decay_spectrum`.

    The weights have variance σ² / (N decay), and σ² is integrated out under p(σ²) ∝ 1/σ².
    """
    spectrum = fit.spectrum
    stiffness = decays[..., None] * spectrum.eigenvalues[..., None, :]
    unexplained = stiffness / (1 + stiffness)
    misfit = fit.training_error[..., None] + matvec(unexplained, fit.coordinates**2)
    complexity = -matvec(np.log(unexplained), spectrum.kept)
    return np.asarray(-(spectrum.n_train * np.log(misfit) + complexity) / 2)
