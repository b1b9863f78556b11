"""A verdict on each participant of a pairs study."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import inv

from texture_scale.study import screening, thurstone
from texture_scale.study.thurstone import Tally

# Someone who guesses reaches these odds of not guessing at most once in as many tries (Wald).
_ODDS = 200


@dataclass(frozen=True)
class Chooser:
    """`agreement` is the share of their answers in the finishers' order. `flag` leaves them out."""

    agreement: float
    flag: str | None


def screen_choosers(size: int, answers: Mapping[str, ArrayLike]) -> dict[str, Chooser]:
    """`answers` holds each participant's (larger, smaller), as indices of `size` images."""
    given = [np.reshape(pairs, (-1, 2)) for pairs in answers.values()]
    counts = [len(pairs) for pairs in given]
    too_few, unfinished = screening.too_few(counts), screening.unfinished(counts)
    tally = Tally.of(size, np.concatenate([given[who] for who in np.flatnonzero(~unfinished)]))
    scaling = thurstone.fit(tally)
    covariance = inv(thurstone.score_and_precision(tally, scaling)[1])
    choosers = {}
    for who, name in enumerate(answers):
        larger, smaller = given[who].T
        lead = scaling.jnd[larger] - scaling.jnd[smaller]
        doubt = thurstone.of_difference(covariance, larger, smaller)
        chance = thurstone.preference(lead, scaling.lapse, doubt)
        flag = None
        if too_few[who]:
            flag = screening.TOO_FEW
        elif unfinished[who] and np.log(2 * chance).sum() < math.log(_ODDS):
            flag = screening.UNCHECKED
        choosers[name] = Chooser(float(np.mean(lead > 0)), flag)
    return choosers
