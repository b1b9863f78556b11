"""How well a similarity matrix agrees with people."""

import numpy as np
from numpy.typing import NDArray
from scipy.stats import kendalltau

from texture_scale.types import Indices

Matrix = NDArray[np.float64]


def nearest(similarities: Matrix, count: int) -> Indices:
    """(n, count): for each image, the others that are most like it. Ties keep their order."""
    others = np.where(np.eye(len(similarities), dtype=bool), -np.inf, similarities)
    return np.argsort(-others, axis=1, kind="stable")[:, :count]


def g_measure(computed: Matrix, human: Matrix, top: int) -> float:
    """Agreement of two rankings' first `top`, averaged over queries: 1 if equal, 0 if disjoint.

    It is 1 minus the total of the items' differences in rank over top·(top + 1), where an item
    that a list lacks has the rank top + 1 there. `top` must be less than the number of images.
    """
    ranks = np.full((2, *human.shape), top)
    for ranked, similarities in zip(ranks, (computed, human), strict=True):
        np.put_along_axis(ranked, nearest(similarities, top), np.arange(top), axis=1)
    return float(1 - np.abs(ranks[0] - ranks[1]).sum(axis=1).mean() / (top * (top + 1)))


def pair_agreement(computed: Matrix, trials: Indices) -> float:
    """The share of trials in which `computed` picks the pair that the person did. A tie is half.

    A row of `trials` holds four image numbers: the pair judged more alike, then the other.
    """
    lead = computed[trials[:, 0], trials[:, 1]] - computed[trials[:, 2], trials[:, 3]]
    return float((1 + np.sign(lead).mean()) / 2)


def matrix_agreement(computed: Matrix, human: Matrix) -> float:
    """`pair_agreement` over every pair of pairs that `human` puts in an order."""
    upper = np.triu_indices(len(human), 1)
    ours, theirs = computed[upper], human[upper]
    if not _untied(ours):
        return 0.5
    # Kendall's tau counts the same agreements without listing billions of trials.
    tau = kendalltau(ours, theirs, method="asymptotic").statistic
    return float((1 + tau * np.sqrt(_untied(ours) / _untied(theirs))) / 2)


def _untied(values: Matrix) -> float:
    repeats = np.unique(values, return_counts=True)[1].astype(float)
    return float(values.size**2 - repeats @ repeats) / 2
