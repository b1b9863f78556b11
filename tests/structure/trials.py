"""Trials of the parts of `analyse` on textures whose truth is known by construction.

Every generated image gets noise and uneven lighting. `benchmarks.structure` runs many of each
trial, and the tests a few.
"""

import cmath
import itertools
from collections.abc import Sequence

import cv2
import numpy as np

from tests.structure import cloths, drawn
from texture_scale.image.frame import resample
from texture_scale.lengths.feature import feature_length
from texture_scale.structure.direction import find_direction
from texture_scale.structure.phases import measure_phases
from texture_scale.structure.repeat import Repeats, find_repeats
from texture_scale.synthetic import FAMILIES, photograph
from texture_scale.types import Grey, Mask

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


SEGMENTED = ["discs", "grains", "marble", "islands"]
_GRAIN_PX = 7


def specimen(name: str, element_px: float, seed: int, angle: float = 0, stretch: float = 1) -> Grey:
    return photograph(ALL[name](640, element_px, seed, angle, stretch), seed, grain=0.05)


def _draw(seed: int, smallest: float, largest: float) -> tuple[float, float]:
    """An element size, evenly spread in its logarithm, and an angle."""
    size, angle = np.random.default_rng([seed, 2]).random(2).tolist()
    return smallest * (largest / smallest) ** size, 180 * angle


def repeats(image: Grey) -> Repeats:
    return find_repeats(image, feature_length(image).scales_px)


def length_slope(name: str, seed: int = 0) -> tuple[float, float]:
    """The log-log slope of feature length on element size, and their typical ratio."""
    sizes = np.array([8, 16, 32, 64, 128])
    images = (specimen(name, size, seed + size, 23 * i) for i, size in enumerate(sizes))
    lengths = np.array([feature_length(image).length_px for image in images])
    return np.polyfit(np.log(sizes), np.log(lengths), 1)[0], float(np.median(lengths / sizes))


def magnification_errors(frames: Sequence[Grey]) -> np.ndarray:
    """(n, 2): the relative change of length on the central half at 2×, and at half resolution.

    It is NaN where either view has no characteristic length.
    """
    errors = []
    for frame in frames:
        magnified = cv2.resize(frame[160:480, 160:480], (640, 640), interpolation=cv2.INTER_CUBIC)
        views = (frame, magnified, resample(frame, 320, 320))
        whole, close, coarse = (feature_length(view).length_px or np.nan for view in views)
        errors.append([close / 2 / whole - 1, 2 * coarse / whole - 1])
    return np.abs(errors)


def lattice_error(name: str, seed: int, keystone: float = 1) -> float:
    """The worst relative error of the lattice's lengths, or infinity for the wrong number."""
    size, angle = _draw(seed, 12 if name == "wallpaper" else 8, 128)
    # Room for the far edge, which takes in more of the surface.
    side = 640 if keystone == 1 else 860
    if name == "wallpaper":
        ratio, between = np.random.default_rng(seed).uniform((1, 1.15), (1.6, 2))
        first = cmath.rect(size, np.radians(angle))
        image = drawn.wallpaper(side, first, first * cmath.rect(ratio, between), seed)
        third = min(abs(cmath.rect(ratio, between) + turn) for turn in (1, -1))
        truth = sorted([1, ratio, third])[:2]
    else:
        image, truth = ALL[name](side, size, seed, angle), LATTICES[name]
    if keystone != 1:
        image = cloths.slanted(image, keystone, towards_deg=90 + 45 * seed)
    found = np.abs(repeats(photograph(image, seed, grain=0.05)).whole) / size
    return float(np.abs(found / truth - 1).max()) if len(found) == len(truth) else np.inf


def false_repeat(name: str, seed: int) -> bool:
    """Whether a texture that does not repeat gets a swatch, even a likely one."""
    size, angle = _draw(seed, 8, 128)
    return bool(repeats(specimen(name, size, seed, angle, (1, 1, 3)[seed % 3])).swatch_px)


def thread_error(plan: str, seed: int) -> float:
    """The worse relative error of the two pitches, or infinity if no threads were found."""
    pitch, angle = _draw(seed, 5, 36)
    pitches = np.array([pitch, pitch * np.random.default_rng(seed).choice([1, 1, 0.75, 0.9, 1.33])])
    found = repeats(photograph(cloths.cloth(640, pitches, plan, angle, seed), seed)).thread_pitch_px
    # Turned past a diagonal, the weft is the more upright.
    truth = pitches[::-1] if 45 < angle < 135 else pitches
    return float(np.abs(found / truth - 1).max()) if found else np.inf


def _segmented(name: str, side: int, seed: int) -> Mask:
    """Two phases, in elements about `_GRAIN_PX` across."""
    rng = np.random.default_rng([seed, 5])
    if name == "discs":
        centres = rng.random((side, side), np.float32) < 0.6 / _GRAIN_PX**2
        disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (_GRAIN_PX,) * 2)
        return cv2.dilate(centres.view(np.uint8), disc) > 0
    if name == "grains":
        away = rng.random((side, side), np.float32) > 1 / _GRAIN_PX**2
        _, grain = cv2.distanceTransformWithLabels(away.view(np.uint8), cv2.DIST_L2, 5, labelType=1)
        return (rng.random(grain.max() + 1) < 0.4)[grain]
    haze = cv2.GaussianBlur(rng.standard_normal((side, side), np.float32), (0, 0), _GRAIN_PX / 3)
    return haze > {"marble": 0, "islands": 1.2}[name] * haze.std()


def phase_coverage(name: str, across: int, seed: int, tiles: int) -> list[bool]:
    """Whether each of `tiles`² intervals holds the fraction of the field that it was cut from."""
    side = across * _GRAIN_PX
    field = _segmented(name, max(tiles * side, 1000), seed)
    truth, corners = field.mean(), itertools.product(range(0, tiles * side, side), repeat=2)
    found = [measure_phases(field[y : y + side, x : x + side].astype("f4")) for y, x in corners]
    return [p.interval[0] <= truth <= p.interval[1] for phases in found for p in phases]


def level_count(name: str, seed: int) -> int:
    size, angle = _draw(seed, 8, 128)
    return len(feature_length(specimen(name, size, seed, angle)).peaks)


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
    found = np.array([peak.length_px for peak in feature_length(image).peaks])
    return len(found) == 2 and bool((np.abs(found / lengths - 1) <= 0.25).all())


def direction_errors(name: str, elongation: float, seed: int) -> tuple[float, float]:
    """The error of orientation in degrees, and the relative error of elongation."""
    size, angle = _draw(seed, 12, 40)
    image = specimen(name, size, seed, angle, elongation)
    found = find_direction(image, feature_length(image).typical_px)
    return abs((found.orientation_deg - angle + 90) % 180 - 90), abs(
        found.elongation / elongation - 1
    )
