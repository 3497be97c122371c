"""Means, medians and trimmed means, with their standard errors and 99% intervals."""

from statistics import NormalDist
from typing import Literal, NamedTuple

import numpy as np

from augerr._arrays import Array

Statistic = Literal["mean", "median", "trimmed mean", "share"]

_TAILS = (0.005, 0.995)
_RESAMPLES = 2000
_LEAST_FOR_BOOTSTRAP = 8  # below this, even the extremes are no 99% interval for the median


class Interval(NamedTuple):
    estimate: float
    low: float
    high: float


def trimmed_mean(values: Array) -> Array:
    """The thesis's "olympic" mean: the last axis without its top and bottom tenth."""
    cut = values.shape[-1] // 10
    return np.asarray(np.sort(values)[..., cut : values.shape[-1] - cut].mean(axis=-1))


def _bootstrap_medians(values: Array) -> Array:
    # The middle of n uniform draws has a beta distribution, so no resample need be built.
    middle = (values.size + 1) / 2
    places = np.random.default_rng(0).beta(middle, middle, _RESAMPLES) * values.size
    return np.asarray(np.sort(values)[places.astype(int).clip(max=values.size - 1)])


def _bootstrap_trimmed_means(values: Array) -> Array:
    rng, ordered = np.random.default_rng(0), np.sort(values)
    return np.array([trimmed_mean(rng.choice(ordered, values.size)) for _ in range(_RESAMPLES)])


def standard_error(values: Array) -> float:
    if values.size < 2:
        return np.nan
    # Scaled, because the square of a blown-up run's error can overflow.
    scale = np.abs(values).max() or 1.0
    return float(scale * (values / scale).std(ddof=1) / np.sqrt(values.size))


def summarise(values: Array) -> tuple[float, float, float, float, float]:
    """mean, se, median, median_se and trimmed_mean of finite values."""
    if values.size == 0:
        return np.nan, np.nan, np.nan, np.nan, np.nan
    spread = standard_error(_bootstrap_medians(values)) * _RESAMPLES**0.5
    return (
        float(values.mean()),
        standard_error(values),
        float(np.median(values)),
        spread if values.size > 1 else np.nan,
        float(trimmed_mean(values)),
    )


def interval(values: Array, statistic: Statistic) -> Interval:
    """A 99% interval: Student's for a mean, Wilson's for a share, and else a seeded bootstrap."""
    size = values.size
    if size == 0:
        return Interval(np.nan, -np.inf, np.inf)
    mean = float(values.mean())
    if statistic == "share":
        pull = NormalDist().inv_cdf(_TAILS[1]) ** 2 / size
        half = np.sqrt(pull * mean * (1 - mean) + pull**2 / 4)
        centre = mean + pull / 2
        return Interval(mean, (centre - half) / (1 + pull), (centre + half) / (1 + pull))
    if statistic == "mean":
        from scipy.special import stdtrit

        half = stdtrit(size - 1, _TAILS[1]) * standard_error(values) if size > 1 else np.inf
        return Interval(mean, mean - float(half), mean + float(half))
    is_median = statistic == "median"
    estimate = float(np.median(values) if is_median else trimmed_mean(values))
    if size < _LEAST_FOR_BOOTSTRAP:
        return Interval(estimate, -np.inf, np.inf)
    resampled = _bootstrap_medians(values) if is_median else _bootstrap_trimmed_means(values)
    low, high = np.quantile(resampled, _TAILS)
    return Interval(estimate, float(low), float(high))
