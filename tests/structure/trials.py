"""Trials of `analyse` on textures whose truth is known by construction.

Every generated image gets noise and uneven lighting. `benchmarks.structure` runs many of each
trial, and the tests a few.
"""

import cmath
from collections.abc import Sequence

import cv2
import numpy as np

import texture_scale as ts
from tests.structure import drawn
from texture_scale.image.frame import resample
from texture_scale.lengths.feature import feature_length
from texture_scale.synthetic import FAMILIES, photograph
from texture_scale.types import Grey

# No constant was chosen with these in view.
LAST = ["slabs", "terraces", "islands"]
_DRAWN = ["spatter", "leaves", "confetti", "chips", "haze", "marble", *LAST]
# Only the sharpening of the spectrum, which finds levels, was chosen with these in view.
UNTUNED = ["pebbles", "blotches", "checks", "weave", "wallpaper", *_DRAWN]
ALL = FAMILIES | {name: getattr(drawn, name) for name in _DRAWN}
RANDOM = ["dots", "cells", "noise", "labyrinth", "pebbles", "blotches", *_DRAWN]
# Lattice lengths in elements.
LATTICES = {"stripes": [1], "polka": [1, 1], "honeycomb": [1, 1]}
LATTICES |= {name: [2**0.5] * 2 for name in ("bricks", "weave")} | {"checks": [2**-0.5] * 2}
# The weave's fibres and the bricks' grain are true second levels.
ONE_LEVEL = [name for name in ALL if name not in ("weave", "bricks")]
# Their light and dark alternate once per element, so the element's size is the true length.
PLAIN = ["dots", "noise", "labyrinth", "stripes", "polka"]


def specimen(name: str, element_px: float, seed: int, angle: float = 0, stretch: float = 1) -> Grey:
    return photograph(ALL[name](640, element_px, seed, angle, stretch), seed, grain=0.05)


def _draw(seed: int, smallest: float, largest: float) -> tuple[float, float]:
    """An element size, evenly spread in its logarithm, and an angle."""
    size, angle = np.random.default_rng([seed, 2]).random(2).tolist()
    return smallest * (largest / smallest) ** size, 180 * angle


def length_slope(name: str, seed: int = 0) -> tuple[float, float]:
    """The log-log slope of feature length on element size, and their typical ratio."""
    sizes = np.array([8, 16, 32, 64, 128])
    images = (specimen(name, size, seed + size, 23 * i) for i, size in enumerate(sizes))
    lengths = np.array([feature_length(image).length_px for image in images])
    return np.polyfit(np.log(sizes), np.log(lengths), 1)[0], float(np.median(lengths / sizes))


def magnification_errors(frames: Sequence[Grey]) -> np.ndarray:
    """(n, 2): the relative change of length on the central half at 2×, and at half resolution."""
    errors = []
    for frame in frames:
        magnified = cv2.resize(frame[160:480, 160:480], (640, 640), interpolation=cv2.INTER_CUBIC)
        views = (frame, magnified, resample(frame, 320, 320))
        whole, close, coarse = (feature_length(view).length_px for view in views)
        errors.append([close / 2 / whole - 1, 2 * coarse / whole - 1])
    return np.abs(errors)


def lattice_error(name: str, seed: int) -> float:
    """The worst relative error of the lattice's lengths, or infinity for the wrong number."""
    size, angle = _draw(seed, 12 if name == "wallpaper" else 8, 128)
    if name == "wallpaper":
        ratio, between = np.random.default_rng(seed).uniform((1, 1.15), (1.6, 2))
        first = cmath.rect(size, np.radians(angle))
        image = drawn.wallpaper(640, first, first * cmath.rect(ratio, between), seed)
        third = min(abs(cmath.rect(ratio, between) + side) for side in (1, -1))
        image, truth = photograph(image, seed, grain=0.05), sorted([1, ratio, third])[:2]
    else:
        image, truth = specimen(name, size, seed, angle), LATTICES[name]
    found = np.array(ts.analyse(image).repeat_px) / size
    return float(np.abs(found / truth - 1).max()) if len(found) == len(truth) else np.inf


def false_repeat(name: str, seed: int) -> bool:
    size, angle = _draw(seed, 8, 128)
    return bool(ts.analyse(specimen(name, size, seed, angle, (1, 1, 3)[seed % 3])).repeat_px)


def level_count(name: str, seed: int) -> int:
    size, angle = _draw(seed, 8, 128)
    return len(ts.analyse(specimen(name, size, seed, angle)).levels)


def finds_two_levels(names: Sequence[str], seed: int) -> bool:
    """Add two textures 4 to 8 times apart, with contrasts up to 3:2 either way.

    The true length of a `PLAIN` layer is its element's size. That of any other is its feature
    length when it is measured alone.
    """
    rng = np.random.default_rng([seed, 3])
    lengths = rng.uniform(6, 14) * np.array([1, rng.uniform(4, 8)])
    layers = []
    for i, name in enumerate(rng.choice(names, 2)):
        size = lengths[i]
        if name not in PLAIN:
            size *= 32 / feature_length(ALL[name](640, 32)).length_px
        layers.append(ALL[name](640, size, seed + i, rng.uniform(0, 180)))
        lengths[i] = size if name in PLAIN else feature_length(layers[i]).length_px
    share = rng.uniform(0.4, 0.6)
    image = photograph(share * layers[0] + (1 - share) * layers[1], seed)
    found = np.array([level.length_px for level in ts.analyse(image).levels])
    return len(found) == 2 and bool((np.abs(found / lengths - 1) <= 0.25).all())


def direction_errors(name: str, elongation: float, seed: int) -> tuple[float, float]:
    """The error of orientation in degrees, and the relative error of elongation."""
    size, angle = _draw(seed, 12, 40)
    found = ts.analyse(specimen(name, size, seed, angle, elongation))
    return abs((found.orientation_deg - angle + 90) % 180 - 90), abs(
        found.elongation / elongation - 1
    )
