"""Simulated observers, to test the analyses and to plan how many answers a study needs."""

from collections import deque
from collections.abc import Mapping

import numpy as np

from texture_scale.image.frame import window_px_640
from texture_scale.study.adaptive import Planner
from texture_scale.study.thurstone import Scaling, Tally, fit
from texture_scale.study.windows import Setting
from texture_scale.training.album import ground_truth
from texture_scale.types import Indices

THESIS_ANSWERS, THESIS_LAPSE = 13_950, 0.064


def brodatz_scaling() -> Scaling:
    jnd = ground_truth().jnd
    return Scaling(jnd - jnd.mean(), THESIS_LAPSE)


def named(answers: Indices) -> list[tuple[str, str]]:
    return [(str(larger), str(smaller)) for larger, smaller in answers.tolist()]


def error_jnd(truth: Scaling, answers: Indices) -> float:
    """RMS error of the fitted scales, with only the zero point matched."""
    return float(np.std(fit(Tally.of(len(truth.jnd), answers)).jnd - truth.jnd))


def judge(truth: Scaling, pairs: Indices, rng: np.random.Generator) -> Indices:
    """Answer (n, 2) `pairs` as an observer with these true scales would: larger first."""
    kept = rng.random(len(pairs)) < truth.chance(pairs[:, 0], pairs[:, 1])
    return np.where(kept[:, None], pairs, pairs[:, ::-1])


def random_pairs(size: int, count: int, rng: np.random.Generator) -> Indices:
    """(count, 2) indices of two different images, drawn as in the thesis."""
    first = rng.integers(size, size=count)
    return np.column_stack([first, (first + rng.integers(1, size, size=count)) % size])


def adaptive_answers(
    truth: Scaling, count: int, rng: np.random.Generator, at_once: int = 1, each: int = 350
) -> Indices:
    """`count` answers to adaptive pairs, planned a block at a time as the service plans them.

    `at_once` participants take turns, and each makes way for a new one after `each` pairs.
    """
    answers = nothing = np.empty((0, 2), np.intp)
    waiting = deque([(nothing, nothing)] * at_once)
    planner = None
    while len(answers) < count:
        block, seen = waiting.popleft()
        answers = np.concatenate([answers, judge(truth, block, rng)])
        seen = np.concatenate([seen, block]) if len(seen) + len(block) < each else nothing
        if planner is None or planner.is_spent:
            pending = np.concatenate([nothing, *(planned for planned, _ in waiting)])
            planner = Planner(len(truth.jnd), answers, pending)
        waiting.append((planner.next_pairs(rng, seen=seen), seen))
    return answers[:count]


def window_settings(
    observer: str,
    true_jnd: Mapping[str, float],
    rng: np.random.Generator,
    offset: float = 0.0,
    gain: float = 1.0,
    noise: float = 0.3,
    repeats: int = 2,
) -> list[Setting]:
    """An observer's windows: `gain` stretches the log2 sizes about their mean, `offset` shifts
    them, and `noise` is each setting's deviation in log2 pixels. A gain of 0 answers at random.
    """
    true = np.log2([window_px_640(jnd) for jnd in true_jnd.values()])
    biased = true.mean() + offset + gain * (true - true.mean())
    return [
        Setting(observer, image, float(2**size))
        for _ in range(repeats)
        for image, size in zip(true_jnd, rng.normal(biased, noise), strict=True)
    ]
