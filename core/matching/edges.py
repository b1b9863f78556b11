"""From grey values to edges one pixel wide, at each level of a pyramid."""

import math
from collections.abc import Iterator

import cv2
import numpy as np
from numpy.typing import NDArray

from texture_scale.errors import NoContours
from texture_scale.types import Grey, Mask

_SMOOTHING_PX = 2**0.5
_STRONG_QUANTILE = 0.7
_WEAK_OVER_STRONG = 0.4
# In standard deviations a pixel. Lighting that changes over the whole frame stays below it.
_FAINTEST_EDGE = 0.02
# OpenCV's Canny takes 16-bit slopes.
_STEPS_PER_UNIT = 4096
_CORNER_PX = 64

# A pixel's neighbours as the bits of a byte, anticlockwise from the east.
_NEIGHBOUR_BITS = np.array([[8, 4, 2], [16, 0, 1], [32, 64, 128]], np.float32)


def standardise(grey: Grey) -> Grey:
    """Mean 0 and standard deviation 1, or all zeros for a constant image."""
    centred = np.asarray(grey - np.float32(cv2.mean(grey)[0]), np.float32)
    centred /= cv2.norm(centred) / math.sqrt(centred.size) or 1
    return centred


def halvings(grey: Grey, levels: int) -> Iterator[Grey]:
    """Gaussian pyramid levels from the finest, each standardised on its own."""
    for _ in range(levels):
        grey = standardise(grey)
        yield grey
        grey = np.asarray(cv2.pyrDown(grey), np.float32)


def canny(level: Grey) -> Mask:
    """Canny edges of a standardised image, with thresholds set by its own slopes."""
    smooth = cv2.GaussianBlur(level, (0, 0), _SMOOTHING_PX, borderType=cv2.BORDER_REPLICATE)
    dx, dy = (
        cv2.Sobel(smooth, -1, *order, scale=_STEPS_PER_UNIT / 8, borderType=cv2.BORDER_REPLICATE)
        for order in ((1, 0), (0, 1))
    )
    typical = float(np.quantile(cv2.magnitude(dx, dy), _STRONG_QUANTILE, method="lower"))
    strong = max(typical, _FAINTEST_EDGE * _STEPS_PER_UNIT)
    dx, dy = (np.rint(slope).clip(-32767, 32767).astype(np.int16) for slope in (dx, dy))
    return np.asarray(cv2.Canny(dx, dy, _WEAK_OVER_STRONG * strong, strong, L2gradient=True) > 0)


def _survivors(second_pass: bool) -> NDArray[np.uint8]:
    """For each neighbourhood byte, whether Guo and Hall's thinning keeps the centre."""
    bits = np.arange(256) >> np.arange(8)[:, None] & 1 == 1
    bits = np.roll(bits, 4 * second_pass, axis=0)
    sides, corners, next_sides = bits[::2], bits[1::2], np.roll(bits[::2], -1, axis=0)
    one_piece = (~sides & (corners | next_sides)).sum(0) == 1
    width = np.minimum((sides | corners).sum(0), (corners | next_sides).sum(0))
    sheltered = (bits[1] | bits[2] | ~bits[7]) & bits[0]
    return np.asarray(~(one_piece & (width >= 2) & (width <= 3) & ~sheltered), np.uint8)


_PASSES = (_survivors(False), _survivors(True))


def thin(edges: Mask) -> Mask:
    """Erode to lines one pixel wide, keeping their ends and connections."""
    lines = edges.astype(np.uint8)
    before = None
    while before != (before := cv2.countNonZero(lines)):
        for survives in _PASSES:
            around = cv2.filter2D(lines, -1, _NEIGHBOUR_BITS, borderType=cv2.BORDER_CONSTANT)
            lines &= np.asarray(cv2.LUT(around, survives), np.uint8)
    return lines > 0


def skeleton(level: Grey) -> Mask:
    """The thinned Canny edges of a standardised image."""
    return thin(canny(level))


def require_contours(grey: Grey) -> None:
    """Refuse an image whose description would be of rounding error alone."""
    level = standardise(grey)
    # In nearly every texture, one corner settles it.
    if not any(canny(part).any() for part in (level[:_CORNER_PX, :_CORNER_PX], level)):
        raise NoContours(
            "The image has no contours to compare: it is blank, or only shades smoothly. "
            "Choose an image or a region that shows the texture in focus."
        )
