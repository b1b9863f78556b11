"""Thurstone's case V with a lapse rate: the model, and its most probable parameters."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import cho_factor, cho_solve, inv
from scipy.special import ndtr, xlogy

from texture_scale.types import Floats, Indices

# Φ(0.6745) is 0.75, which makes the unit one just-noticeable difference.
_SLOPE = 0.6745
# Wider than the Brodatz album's 2.5, yet enough to hold back an image that never loses.
PRIOR_SD_JND = 4.0
# The lapse rate's prior weighs as much as ten answers, and peaks at 5%.
_SLIPS, _ATTENTIVE = 1.0, 9.0
_PRIOR_LAPSE = 0.5 * _SLIPS / (_SLIPS + _ATTENTIVE)


@dataclass(frozen=True, eq=False)
class Tally:
    """For each distinct pair of `size` images, how often `first` won, out of `total`."""

    size: int
    first: Indices
    second: Indices
    wins: Floats
    total: Floats

    @classmethod
    def of(cls, size: int, answers: ArrayLike) -> Self:
        """Count `answers`, an (n, 2) array of image indices: the larger, then the smaller."""
        larger, smaller = np.asarray(answers, np.intp).reshape(-1, 2).T
        keys = np.minimum(larger, smaller) * size + np.maximum(larger, smaller)
        distinct, which = np.unique(keys, return_inverse=True)
        wins = np.bincount(which, larger < smaller).astype(float)
        return cls(size, distinct // size, distinct % size, wins, np.bincount(which).astype(float))

    def log_likelihood(self, chance: Floats) -> float:
        """For chances strictly between 0 and 1, as a lapse rate makes them."""
        return float(self.wins @ np.log(chance) + (self.total - self.wins) @ np.log(1 - chance))


@dataclass(frozen=True, eq=False)
class Scaling:
    """Each image's scale in jnd, and the share of even the easiest pairs answered wrongly."""

    jnd: Floats
    lapse: float

    def chance(self, first: Indices, second: Indices) -> Floats:
        """Probability that each of `first` is judged larger than its `second`."""
        return preference(self.jnd[first] - self.jnd[second], self.lapse)


def preference(difference_jnd: Floats, lapse: float, variance: Floats | float = 0.0) -> Floats:
    """Probability of choosing the image whose scale is larger by `difference_jnd`.

    `variance` is that of a difference which is itself only an estimate.
    """
    spread = np.sqrt(_SLOPE**-2 + variance)
    return np.asarray(lapse + (1 - 2 * lapse) * ndtr(difference_jnd / spread))


def of_difference(matrix: Floats, first: Indices, second: Indices) -> Floats:
    """The quadratic form of `matrix` on each first-minus-second contrast, such as its variance."""
    diagonal = matrix.diagonal()
    return np.asarray(diagonal[first] + diagonal[second] - 2 * matrix[first, second])


def sensitivity(difference_jnd: Floats, lapse: float) -> tuple[Floats, Floats, Floats]:
    """The preference, and its derivatives by the difference and by the lapse rate."""
    chance = preference(difference_jnd, lapse)
    density = np.exp(-0.5 * (_SLOPE * difference_jnd) ** 2) / np.sqrt(2 * np.pi)
    return chance, (1 - 2 * lapse) * _SLOPE * density, (1 - 2 * chance) / (1 - 2 * lapse)


def score_and_precision(
    tally: Tally, scaling: Scaling, prior_jnd: Floats | float = 0.0
) -> tuple[Floats, Floats]:
    """The log posterior's gradient and expected curvature: the scales, then the lapse rate."""
    size, first, second, lapse = tally.size, tally.first, tally.second, scaling.lapse
    chance, by_jnd, by_lapse = sensitivity(scaling.jnd[first] - scaling.jnd[second], lapse)
    variance = chance * (1 - chance)
    surprise, weight = (tally.wins - tally.total * chance) / variance, tally.total / variance

    def per_image(values: Floats) -> Floats:
        return np.asarray(np.bincount(first, values, size) - np.bincount(second, values, size))

    score = np.append(
        per_image(surprise * by_jnd) - (scaling.jnd - prior_jnd) / PRIOR_SD_JND**2,
        surprise @ by_lapse + _SLIPS / lapse - _ATTENTIVE / (0.5 - lapse),
    )
    precision = np.zeros((size + 1, size + 1))
    precision[first, second] = precision[second, first] = -weight * by_jnd**2
    np.fill_diagonal(precision, PRIOR_SD_JND**-2 - precision.sum(axis=1))
    precision[-1, :-1] = precision[:-1, -1] = per_image(weight * by_jnd * by_lapse)
    precision[-1, -1] = weight @ by_lapse**2 + _SLIPS / lapse**2 + _ATTENTIVE / (0.5 - lapse) ** 2
    return score, precision


def fit(tally: Tally, start: Scaling | None = None, prior_jnd: Floats | float = 0.0) -> Scaling:
    """The posterior's peak, by Fisher scoring. The scales average to the prior's centre."""

    def log_posterior(scaling: Scaling) -> float:
        if not 0 < scaling.lapse < 0.5:
            return -np.inf
        return float(
            tally.log_likelihood(scaling.chance(tally.first, tally.second))
            - 0.5 * np.sum((scaling.jnd - prior_jnd) ** 2) / PRIOR_SD_JND**2
            + _SLIPS * np.log(scaling.lapse)
            + _ATTENTIVE * np.log(0.5 - scaling.lapse)
        )

    scaling = start or Scaling(np.zeros(tally.size), _PRIOR_LAPSE)
    height = log_posterior(scaling)
    for _ in range(200):
        score, precision = score_and_precision(tally, scaling, prior_jnd)
        step = cho_solve(cho_factor(precision, check_finite=False), score, check_finite=False)
        # Less than a thirtieth of one standard deviation is left to go.
        if score @ step < 1e-3:
            break
        for length in 0.5 ** np.arange(30):
            tried = Scaling(
                scaling.jnd + length * step[:-1], float(scaling.lapse + length * step[-1])
            )
            if (reached := log_posterior(tried)) > height:
                scaling, height = tried, reached
                break
    return scaling


def deviations(tally: Tally, scaling: Scaling) -> Floats:
    """Of the centred scales and then the lapse rate, from the curvature at the posterior's peak."""
    variances = np.diagonal(inv(score_and_precision(tally, scaling)[1])).copy()
    # Only the prior holds the scales' mean, which centring removes.
    variances[:-1] -= PRIOR_SD_JND**2 / tally.size
    return np.asarray(np.sqrt(variances))


def deviance(tally: Tally, scaling: Scaling) -> float:
    """Twice the log likelihood lost against a model that matches every pair exactly."""
    counts = np.stack([tally.wins, tally.total - tally.wins])
    exact = float(xlogy(counts, counts / tally.total).sum())
    return 2 * (exact - tally.log_likelihood(scaling.chance(tally.first, tally.second)))
