"""Who has answered too little to count unchecked. One rule serves every design of study."""

import numpy as np
from numpy.typing import ArrayLike

from texture_scale.types import Mask

TOO_FEW = "too few answers"
UNCHECKED = "unfinished, and not yet seen to agree with the others"

# Guesses can pass any test on fewer answers than this.
_FEWEST_ANSWERS = 10
# Whoever has given this share of the usual number of answers is as good as finished.
_FINISHED_SHARE = 0.9


def too_few(answers: ArrayLike) -> Mask:
    """Given each participant's number of answers, those who cannot be checked at all.

    In a study too short or too young for anyone to be, only those with the most answers count.
    """
    counts = np.asarray(answers)
    return np.asarray(counts < min(_FEWEST_ANSWERS, counts.max()))


def unfinished(answers: ArrayLike) -> Mask:
    """Those well short of the usual number, who count only once they are seen to agree."""
    counts = np.asarray(answers)
    # The median over answers, not people, so that a crowd of leavers cannot become the norm.
    usual = np.median(np.repeat(counts, counts))
    return np.asarray(too_few(counts) | (counts < _FINISHED_SHARE * usual))
