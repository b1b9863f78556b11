"""What is known without ratings: scale ignores a photograph's faults, and grows with size."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from PIL import Image

from texture_scale.image.frame import FRAME_PX
from texture_scale.synthetic import FAMILIES
from texture_scale.training import degradations
from texture_scale.types import Floats, Grey

_FAMILIES = ("dots", "noise", "cells", "polka", "checks", "stripes", "bricks", "weave")
_ELEMENTS_PX = [4 * 2 ** (step / 2) for step in range(12)]
# People's ratings rise by about 2 jnd when the elements double in size.
JND_PER_RUNG = 1.0


class Fault(NamedTuple):
    """A change that should not move an estimate, and how much that belief counts."""

    apply: Callable[[Grey, np.random.Generator], Grey]
    weight: float = 1.0


def _enlarged(grey: Grey, _: np.random.Generator) -> Grey:
    return degradations.resized(grey, 2 * len(grey), Image.Resampling.BILINEAR)


FAULTS = (
    Fault(degradations.noisy),
    Fault(lambda grey, _: degradations.with_gamma(grey, 0.7)),
    Fault(lambda grey, _: degradations.with_gamma(grey, 1.4)),
    Fault(degradations.unevenly_lit),
    # Bilinear enlargement does lose some fine detail, which the finest textures are told by.
    Fault(_enlarged, 0.4),
)


def ladders(measure: Callable[[Grey], Floats]) -> Floats:
    """(families, rungs, features) of generated textures whose elements grow from rung to rung.

    Nothing says what their scale is: only the rated textures fix that.
    """
    families = (FAMILIES[name] for name in _FAMILIES)
    return np.array([[measure(f(FRAME_PX, px, seed=100)) for px in _ELEMENTS_PX] for f in families])
