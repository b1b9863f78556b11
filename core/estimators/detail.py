"""What `robust` measures: `shape`, and the detail that is too fine for it to see."""

import math

import cv2
import numpy as np

from texture_scale.estimators import shape
from texture_scale.estimators.pyramid import each
from texture_scale.image.frame import FRAME_PX, resample
from texture_scale.image.lighting import standardised
from texture_scale.image.tones import unit_range
from texture_scale.types import Floats, Grey

# Two levels on each grid, from the frame down to 20 px. The blurs are in the grid's own pixels.
_OCTAVES = 6
_SIGMAS = (0.7, 1.1)
_TAPS = (7, 7)
_FINE_LEVELS = 4
# The side lobe of a three-tap filter that undoes a one-pixel box at periods near three pixels.
_SHARPENING = 1 / 16

FINE_STATISTICS = 3 * _FINE_LEVELS
FEATURE_COUNT = shape.FEATURE_COUNT + shape.TYPICAL_LEVELS + FINE_STATISTICS


def _sharpening(before: int, after: int) -> Grey:
    """Three taps that undo the blur of averaging a row of `before` pixels into `after`."""
    # In one-pixel boxes. It is least where the new pixels' edges fall on the old ones'.
    variance = 1 + (after**2 - 2 * math.gcd(before, after) ** 2) / before**2
    lobe = _SHARPENING * variance
    return np.array([-lobe, 1 + 2 * lobe, -lobe], np.float32)


def at_frame_scale(grey: Grey, width: int = FRAME_PX, height: int = FRAME_PX) -> Grey:
    """Resampled to that size, less the blur that averaging its pixels has added."""
    frame = resample(grey, width, height)
    if grey.size <= frame.size:
        return frame
    taps = _sharpening(grey.shape[1], width), _sharpening(grey.shape[0], height)
    # Sharpening rounds, so a large offset goes first.
    sharpened = cv2.sepFilter2D(unit_range(frame), -1, *taps, borderType=cv2.BORDER_REFLECT)
    return np.asarray(sharpened, np.float32)


def _blurred(part: Grey, sigma: float) -> Grey:
    return np.asarray(
        cv2.GaussianBlur(part, _TAPS, sigma, borderType=cv2.BORDER_REFLECT), np.float32
    )


def _energies(blurred: Grey, sigma: float) -> Floats:
    """The energy of slopes and of blobs, and the blobs' squared mean size, which skips specks."""
    blob = cv2.Laplacian(blurred, -1, scale=sigma**2, borderType=cv2.BORDER_REFLECT)
    # Summing by parts gives the squared slopes without computing them.
    slopes = -float(np.vdot(blurred, blob))
    sums = slopes, cv2.norm(blob, cv2.NORM_L2SQR), cv2.norm(blob, cv2.NORM_L1) ** 2 / blob.size
    return np.asarray(np.divide(sums, blob.size))


def _level_energies(part: Grey) -> Floats:
    """(levels, 3), from a standardised square at the frame's resolution."""
    levels = []
    for _ in range(_OCTAVES):
        for sigma in _SIGMAS:
            blurred = _blurred(part, sigma)
            levels.append(_energies(blurred, sigma))
        part = resample(blurred, len(part) // 2, len(part) // 2)
    return np.array(levels)


def _detail(parts: Grey) -> Floats:
    """For each, six mean levels, then how much the finest levels hold and how sparsely."""
    energies = np.dstack([*map(_level_energies, parts)]) + shape.LEAST_ENERGY
    slopes, blobs, blob_sizes = energies[:_FINE_LEVELS].swapaxes(0, 1)
    fine = slopes + shape.LEAST_AMOUNT, blobs + shape.LEAST_AMOUNT, blob_sizes / blobs
    return np.vstack([shape.typical_levels(energies), *np.log(fine)]).T


def _of_unit_contrast(part: Grey) -> Grey:
    return np.asarray(part / (cv2.meanStdDev(part)[1].item() or 1))


def of_parts(parts: Grey) -> Floats:
    """The features of views in which each of a stack of squares, cut from a frame, goes on.

    The squares have had their lighting removed, and are at least a quarter of the frame across.
    """
    half = parts.shape[-1] // 2
    halved = each(lambda part: _of_unit_contrast(resample(part, half, half)), parts)
    fine = _detail(each(_of_unit_contrast, parts))
    return np.hstack([shape.of_parts(halved), fine])


def features(square: Grey) -> Floats:
    frame = at_frame_scale(square)
    return np.concatenate([shape.features(frame), *_detail(standardised(frame)[None])])
