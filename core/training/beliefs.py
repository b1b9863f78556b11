"""What is known without ratings: scale ignores a photograph's faults, and grows with size."""

from collections.abc import Callable, Iterator

import numpy as np
from PIL import Image

from texture_scale.synthetic import FAMILIES
from texture_scale.training import degradations
from texture_scale.training.process import Steps
from texture_scale.types import Floats, Grey

_STEADINESS_WEIGHT = 65.0
_GROWTH_WEIGHT = 50.0
_FAMILIES = ("dots", "noise", "cells", "polka", "checks", "stripes", "bricks", "weave")
_ELEMENTS_PX = [4 * 2 ** (step / 2) for step in range(1, 12)]
# People's ratings rise by about 2 jnd when the elements double in size.
_JND_PER_HALF_OCTAVE = 1.0


def degraded(frame: Grey, rng: np.random.Generator) -> Iterator[Grey]:
    yield degradations.noisy(frame, rng)
    yield degradations.with_gamma(frame, 0.7)
    yield degradations.with_gamma(frame, 1.4)
    yield degradations.unevenly_lit(frame, rng)
    yield degradations.resized(frame, len(frame) // 2, Image.Resampling.BILINEAR)


def steadiness(features: Floats, copies: Floats) -> Steps:
    """Each texture (n, d) has the same scale as its `degraded` copies (n, m, d)."""
    before = np.repeat(features, copies.shape[1], axis=0)
    return Steps(before, copies.reshape(before.shape), 0, _STEADINESS_WEIGHT)


def growth(measure: Callable[[Grey], Floats]) -> tuple[Steps, Floats]:
    """Generated textures rise in scale with their elements. Also returns all their features.

    Nothing says what their scale is: only the rated textures fix that.
    """
    ladders = np.array(
        [[measure(FAMILIES[name](640, px, seed=100)) for px in _ELEMENTS_PX] for name in _FAMILIES]
    )
    before, after = np.vstack(list(ladders[:, :-1])), np.vstack(list(ladders[:, 1:]))
    return Steps(before, after, _JND_PER_HALF_OCTAVE, _GROWTH_WEIGHT), np.vstack(list(ladders))
