"""Thurstone's case V with a lapse rate: the model, and its most probable parameters."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import cho_factor, cho_solve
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
        losses = self.total - self.wins
        return float(np.sum(xlogy(self.wins, chance) + xlogy(losses, 1 - chance)))


@dataclass(frozen=True, eq=False)
class Observer:
    """Each image's scale in jnd, and the share of even the easiest pairs answered wrongly."""

    jnd: Floats
    lapse: float

    def chance(self, first: Indices, second: Indices) -> Floats:
        """Probability that each of `first` is judged larger than its `second`."""
        return preference(self.jnd[first] - self.jnd[second], self.lapse)


def preference(difference_jnd: Floats, lapse: float) -> Floats:
    """Probability of choosing the image whose scale is larger by `difference_jnd`."""
    return np.asarray(lapse + (1 - 2 * lapse) * ndtr(_SLOPE * difference_jnd))


def sensitivity(difference_jnd: Floats, lapse: float) -> tuple[Floats, Floats, Floats]:
    """The preference, and its derivatives by the difference and by the lapse rate."""
    chance = preference(difference_jnd, lapse)
    density = np.exp(-0.5 * (_SLOPE * difference_jnd) ** 2) / np.sqrt(2 * np.pi)
    return chance, (1 - 2 * lapse) * _SLOPE * density, (1 - 2 * chance) / (1 - 2 * lapse)


def score_and_precision(
    tally: Tally, model: Observer, prior_jnd: Floats | float = 0.0
) -> tuple[Floats, Floats]:
    """The log posterior's gradient and expected curvature: the scales, then the lapse rate."""
    size, first, second, lapse = tally.size, tally.first, tally.second, model.lapse
    chance, by_jnd, by_lapse = sensitivity(model.jnd[first] - model.jnd[second], lapse)
    variance = chance * (1 - chance)
    surprise, weight = (tally.wins - tally.total * chance) / variance, tally.total / variance

    def per_image(values: Floats) -> Floats:
        return np.asarray(np.bincount(first, values, size) - np.bincount(second, values, size))

    score = np.append(
        per_image(surprise * by_jnd) - (model.jnd - prior_jnd) / PRIOR_SD_JND**2,
        surprise @ by_lapse + _SLIPS / lapse - _ATTENTIVE / (0.5 - lapse),
    )
    precision = np.zeros((size + 1, size + 1))
    precision[first, second] = precision[second, first] = -weight * by_jnd**2
    np.fill_diagonal(precision, PRIOR_SD_JND**-2 - precision.sum(axis=1))
    precision[-1, :-1] = precision[:-1, -1] = per_image(weight * by_jnd * by_lapse)
    precision[-1, -1] = weight @ by_lapse**2 + _SLIPS / lapse**2 + _ATTENTIVE / (0.5 - lapse) ** 2
    return score, precision


def fit(tally: Tally, start: Observer | None = None, prior_jnd: Floats | float = 0.0) -> Observer:
    """The posterior's peak, by Fisher scoring. The scales average to the prior's centre."""

    def log_posterior(model: Observer) -> float:
        if not 0 < model.lapse < 0.5:
            return -np.inf
        return float(
            tally.log_likelihood(model.chance(tally.first, tally.second))
            - 0.5 * np.sum((model.jnd - prior_jnd) ** 2) / PRIOR_SD_JND**2
            + _SLIPS * np.log(model.lapse)
            + _ATTENTIVE * np.log(0.5 - model.lapse)
        )

    model = start or Observer(np.zeros(tally.size), _PRIOR_LAPSE)
    height = log_posterior(model)
    for _ in range(200):
        score, precision = score_and_precision(tally, model, prior_jnd)
        step = cho_solve(cho_factor(precision, check_finite=False), score, check_finite=False)
        # Less than a thirtieth of one standard deviation is left to go.
        if score @ step < 1e-3:
            break
        for length in 0.5 ** np.arange(30):
            tried = Observer(model.jnd + length * step[:-1], float(model.lapse + length * step[-1]))
            if (reached := log_posterior(tried)) > height:
                model, height = tried, reached
                break
    return model


def deviance(tally: Tally, model: Observer) -> float:
    """Twice the log likelihood lost against a model that matches every pair exactly."""
    exact = tally.log_likelihood(tally.wins / tally.total)
    return 2 * (exact - tally.log_likelihood(model.chance(tally.first, tally.second)))
