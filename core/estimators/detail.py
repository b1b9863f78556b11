"""What `robust` measures: `shape`, and the detail that is too fine for it to see."""

import cv2
import numpy as np

from texture_scale.estimators import shape
from texture_scale.image.frame import FRAME_PX, resample, to_frame
from texture_scale.image.lighting import standardised
from texture_scale.image.tones import unit_range
from texture_scale.types import Floats, Grey

# Two levels on each grid, from the frame down to 20 px. The blurs are in the grid's own pixels.
_OCTAVES = 6
_SIGMAS = (0.7, 1.1)
_FINE_LEVELS = 4
# Shares of the image's variance, as in `shape`: below these, an energy is rounding or grain.
_LEAST_ENERGY = 1e-4
_LEAST_AMOUNT = 5e-4
# The side lobe of a three-tap filter that undoes a one-pixel box at periods near three pixels.
_SHARPENING = 1 / 16

FINE_STATISTICS = 3 * _FINE_LEVELS
FEATURE_COUNT = shape.FEATURE_COUNT + shape.TYPICAL_LEVELS + FINE_STATISTICS


def _sharp_frame(square: Grey) -> Grey:
    """The square at the frame's size, less the blur that averaging its pixels has added."""
    frame = to_frame(square)
    if min(square.shape) <= FRAME_PX:
        return frame
    lobe = _SHARPENING * (1 - FRAME_PX**2 / square.size)
    taps = np.array([-lobe, 1 + 2 * lobe, -lobe], np.float32)
    # Sharpening rounds, so a large offset goes first.
    sharpened = cv2.sepFilter2D(unit_range(frame), -1, taps, taps, borderType=cv2.BORDER_REFLECT)
    return np.asarray(sharpened, np.float32)


def _energies(blurred: Grey, sigma: float) -> Floats:
    """The energy of slopes and of blobs, and the blobs' squared mean size, which skips specks."""
    blob = cv2.Laplacian(blurred, -1, scale=sigma**2, borderType=cv2.BORDER_REFLECT)
    # Summing by parts gives the squared slopes without computing them.
    slopes = -float(np.vdot(blurred, blob))
    sums = slopes, cv2.norm(blob, cv2.NORM_L2SQR), cv2.norm(blob, cv2.NORM_L1) ** 2 / blob.size
    return np.array(sums) / blob.size


def _detail(frame: Grey) -> Floats:
    """Six energy-weighted mean levels, then how much the finest levels hold and how sparsely."""
    grid, levels = standardised(frame), []
    for _ in range(_OCTAVES):
        for sigma in _SIGMAS:
            blurred = cv2.GaussianBlur(grid, (7, 7), sigma, borderType=cv2.BORDER_REFLECT)
            levels.append(_energies(np.asarray(blurred, np.float32), sigma))
        grid = resample(np.asarray(blurred, np.float32), len(grid) // 2, len(grid) // 2)
    energies = np.array(levels) + _LEAST_ENERGY
    weights = np.hstack([energies, energies**2])
    typical = np.arange(len(levels)) @ weights / weights.sum(axis=0)
    slopes, blobs, blob_sizes = energies[:_FINE_LEVELS].T
    fine = slopes + _LEAST_AMOUNT, blobs + _LEAST_AMOUNT, blob_sizes / blobs
    return np.concatenate([typical, *np.log(fine)])


def features(square: Grey) -> Floats:
    frame = _sharp_frame(square)
    return np.concatenate([shape.features(frame), _detail(frame)])
