"""Choose the pairs whose answers are expected to shrink the scales' total variance most."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import inv

from texture_scale.study import thurstone
from texture_scale.study.thurstone import Observer, Tally
from texture_scale.types import Floats, Indices

# Pairs are planned for one participant this many at a time.
BLOCK = 10
# Close pairs cannot tell a lapse from a small difference, and alone they shrink the whole scale
# by a tenth. So one pair in each block is this far apart, where an error can only be a lapse.
_EASY_JND = 5.0
# Each image is tried against this many others, so that the cost grows slowly with the study.
_RIVALS = 24
# Gauss-Hermite rule for averaging over what a difference might truly be.
_NODES, _WEIGHTS = np.array([[-(3**0.5)], [0], [3**0.5]]), np.array([1 / 6, 2 / 3, 1 / 6])


def next_pairs(
    size: int,
    answers: ArrayLike,
    rng: np.random.Generator,
    count: int = BLOCK,
    pending: ArrayLike = (),
    seen: ArrayLike = (),
) -> Indices:
    """The `count` most informative pairs of `size` images, as (count, 2) indices, sides shuffled.

    `answers` holds everyone's (larger, smaller) so far, and `pending` the pairs handed out but
    not yet answered. `seen` holds this participant's pairs: none returns while others are
    unseen, because a person who remembers an answer adds nothing by repeating it.
    """
    model = thurstone.fit(Tally.of(size, answers))
    asked = np.concatenate([np.reshape(pairs, (-1, 2)) for pairs in (answers, pending)])
    # The expected curvature depends on which pairs were asked, and not on their answers.
    _, precision = thurstone.score_and_precision(Tally.of(size, asked), model)
    covariance: Floats = inv(precision)
    # Comparisons say nothing of the mean, so its variance is no reason to ask.
    covariance[:-1] -= covariance[:-1].mean(axis=0)
    covariance[:, :-1] -= covariance[:, :-1].mean(axis=1, keepdims=True)

    first, second, repeats = _candidates(size, seen, count, rng)
    weight = _information(model, first, second, _of_difference(covariance, first, second))
    squared: Floats = covariance[:, :-1] @ covariance[:-1]
    ease = np.minimum(np.abs(model.jnd[first] - model.jnd[second]), _EASY_JND)
    shown = np.zeros(size)
    chosen = []
    for turn in range(count):
        damping = weight / (1 + weight * _of_difference(covariance, first, second))
        gain = (
            ease if turn % BLOCK == BLOCK // 2 else damping * _of_difference(squared, first, second)
        )
        # Within a block, an image returns only when the others have had their turn.
        staleness = repeats * 2 * count + shown[first] + shown[second]
        best = np.argmax(np.where(staleness == staleness.min(), gain, -np.inf))
        pair = [first[best], second[best]]
        chosen.append(pair)
        shown[pair] += 1
        repeats[best] += 1
        learnt = (covariance[pair[0]] - covariance[pair[1]]) * np.sqrt(damping[best])
        covariance -= np.outer(learnt, learnt)
        cross = np.outer(covariance[:, :-1] @ learnt[:-1], learnt)
        squared -= cross + cross.T + np.outer(learnt, learnt) * (learnt[:-1] @ learnt[:-1])
    return rng.permuted(rng.permutation(np.array(chosen, np.intp)), axis=1)


def _candidates(
    size: int, seen: ArrayLike, count: int, rng: np.random.Generator
) -> tuple[Indices, Indices, Floats]:
    """A random sample of the pairs this participant has seen least, and how often that was."""
    mine = Tally.of(size, seen)
    times = np.zeros((size, size))
    times[mine.first, mine.second] = mine.total
    first, second = np.triu_indices(size, 1)
    repeats = times[first, second]
    keep = np.argsort(repeats + rng.random(repeats.size))[: max(_RIVALS * size, count)]
    return first[keep], second[keep], repeats[keep]


def _of_difference(matrix: Floats, first: Indices, second: Indices) -> Floats:
    """The quadratic form of `matrix` on each first-minus-second contrast."""
    diagonal = matrix.diagonal()
    return np.asarray(diagonal[first] + diagonal[second] - 2 * matrix[first, second])


def _information(model: Observer, first: Indices, second: Indices, variance: Floats) -> Floats:
    """What one answer is expected to tell about each pair's difference, in 1/jnd²."""
    differences = model.jnd[first] - model.jnd[second] + _NODES * np.sqrt(variance)
    chance, by_jnd, _ = thurstone.sensitivity(differences, model.lapse)
    return np.asarray((_WEIGHTS @ by_jnd) ** 2 / ((_WEIGHTS @ chance) * (1 - _WEIGHTS @ chance)))
