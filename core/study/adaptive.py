"""Choose the pairs whose answers are expected to shrink the scales' total variance most."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import inv

from texture_scale.study import thurstone
from texture_scale.study.thurstone import Tally, of_difference
from texture_scale.types import Floats, Indices

# Pairs are planned for one participant this many at a time.
BLOCK = 10
# Close pairs cannot tell a lapse from a small difference, and alone they shrink the whole scale
# by a tenth. So one pair in each block is this far apart, where an error can only be a lapse.
_EASY_JND = 5.0
# Each image is tried against this many others, so that the cost grows slowly with the study.
_RIVALS = 24
# A fit serves until it has handed out this many pairs for each image, or for each answer so far.
# Fewer hardly move the scales, and the cost of fitting is then the same for every answer.
_LIFE_PER_IMAGE, _LIFE_PER_ANSWER = 0.5, 0.02
# Gauss-Hermite rule for averaging over what a difference might truly be.
_NODES, _WEIGHTS = np.array([[-(3**0.5)], [0], [3**0.5]]), np.array([1 / 6, 2 / 3, 1 / 6])


class Planner:
    """Hands out pairs of `size` images from one fit, allowing for those that it has handed out.

    `answers` holds everyone's (larger, smaller) so far, and `pending` the pairs that await one.
    """

    def __init__(self, size: int, answers: ArrayLike = (), pending: ArrayLike = ()) -> None:
        answered = Tally.of(size, answers)
        self._scaling = thurstone.fit(answered)
        asked = np.concatenate([np.reshape(pairs, (-1, 2)) for pairs in (answers, pending)])
        # The expected curvature depends on which pairs were asked, and not on their answers.
        _, precision = thurstone.score_and_precision(Tally.of(size, asked), self._scaling)
        covariance: Floats = inv(precision)
        # Comparisons say nothing of the mean, so its variance is no reason to ask.
        covariance[:-1] -= covariance[:-1].mean(axis=0)
        covariance[:, :-1] -= covariance[:, :-1].mean(axis=1, keepdims=True)
        self._covariance = np.ascontiguousarray(covariance[:-1, :-1])
        self._squared = self._covariance @ self._covariance
        self._pairs = np.triu_indices(size, 1)
        self._life = max(_LIFE_PER_IMAGE * size, _LIFE_PER_ANSWER * answered.total.sum())

    @property
    def is_spent(self) -> bool:
        """Whether the next block deserves a new planner, with the answers that have come since."""
        return bool(self._life <= 0)

    def next_pairs(
        self, rng: np.random.Generator, count: int = BLOCK, seen: ArrayLike = ()
    ) -> Indices:
        """The `count` most informative pairs, as (count, 2) indices with their sides shuffled.

        `seen` holds this participant's pairs: none returns while others are unseen, because a
        person who remembers an answer adds nothing by repeating it.
        """
        first, second, repeats = self._candidates(seen, count, rng)
        difference = self._scaling.jnd[first] - self._scaling.jnd[second]
        weight = self._information(difference, of_difference(self._covariance, first, second))
        shown = np.zeros(len(self._scaling.jnd))
        chosen = []
        for turn in range(count):
            damping = weight / (1 + weight * of_difference(self._covariance, first, second))
            if turn % BLOCK == BLOCK // 2:
                gain = np.minimum(np.abs(difference), _EASY_JND)
            else:
                gain = damping * of_difference(self._squared, first, second)
            # Within a block, an image returns only when the others have had their turn.
            staleness = repeats * 2 * count + shown[first] + shown[second]
            best = np.argmax(np.where(staleness == staleness.min(), gain, -np.inf))
            pair = [first[best], second[best]]
            chosen.append(pair)
            shown[pair] += 1
            repeats[best] += 1
            self._expect_answer(pair[0], pair[1], damping[best])
        self._life -= count
        return rng.permuted(rng.permutation(np.array(chosen, np.intp)), axis=1)

    def _candidates(
        self, seen: ArrayLike, count: int, rng: np.random.Generator
    ) -> tuple[Indices, Indices, Floats]:
        """A random sample of the pairs this participant has seen least, and how often that was."""
        size = len(self._scaling.jnd)
        mine = Tally.of(size, seen)
        times = np.zeros((size, size))
        times[mine.first, mine.second] = mine.total
        repeats = times[self._pairs]
        wanted = min(max(_RIVALS * size, count), repeats.size)
        keep = np.argpartition(repeats + rng.random(repeats.size), wanted - 1)[:wanted]
        # In random order, which settles ties.
        keep = rng.permutation(keep)
        return self._pairs[0][keep], self._pairs[1][keep], repeats[keep]

    def _information(self, difference: Floats, variance: Floats) -> Floats:
        """What one answer is expected to tell about each pair's difference, in 1/jnd²."""
        possible = difference + _NODES * np.sqrt(variance)
        chance, by_jnd, _ = thurstone.sensitivity(possible, self._scaling.lapse)
        mean = _WEIGHTS @ chance
        return np.asarray((_WEIGHTS @ by_jnd) ** 2 / (mean * (1 - mean)))

    def _expect_answer(self, first: int, second: int, damping: float) -> None:
        """Shrink the covariance, and its square to match, as one answer to this pair will."""
        learnt = (self._covariance[first] - self._covariance[second]) * np.sqrt(damping)
        moved = self._covariance @ learnt - learnt * (learnt @ learnt) / 2
        self._covariance -= np.outer(learnt, learnt)
        self._squared -= np.column_stack([moved, learnt]) @ np.stack([learnt, moved])
