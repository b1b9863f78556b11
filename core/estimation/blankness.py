"""Whether an image shows anything but lighting, rounding, compression and pixel noise."""

import cv2
import numpy as np

from texture_scale.estimation.layout import SIDE
from texture_scale.image.arithmetic import default_arithmetic
from texture_scale.image.frame import resample
from texture_scale.image.lighting import without_lighting
from texture_scale.image.tones import sample_of, unit_range
from texture_scale.image.views import tiles
from texture_scale.types import Grey

# What single precision leaves of a plain gradient, as a share of its range.
_GRADIENT_RESIDUE = 2e-3
# Contrast in whole grey levels: what rounding alone can leave, and what JPEG's blocks can.
_ROUNDING_LEVELS = 1.1
_JPEG_LEVELS = 3.0
# Steps at the edges of JPEG's blocks, over those inside them. Plain walls gave 2 and above, and
# the faintest real materials up to 1.74.
_BLOCKINESS = 1.9
_JPEG_BLOCK_PX = 8
# A segmentation numbers its phases from 0 or 1, and has few.
_MOST_LABELS = 16
# How far the log of each halving's variance ratio may stray from that of white noise. Resampling
# and JPEG smooth the finest noise, and the coarsest grid has few pixels.
_WHITENESS = (0.8, 0.3, 0.2, 0.35)
# White noise's strongest frequency has about ten times the mean power. A pattern's has far more.
_PEAK = 50
# Camera noise is correlated by less than this at lags of 4 to 8 px, on a patch of this side.
_NOISE_CORRELATION = 0.035
_PATCH_PX = 384


@default_arithmetic
def shows_nothing(grey: Grey, rounded: bool = False, small: Grey | None = None) -> bool:
    """`rounded` says that `grey` was mixed from whole numbers. `small` is it at `SIDE` px."""
    small = resample(grey, SIDE, SIDE) if small is None else small
    low, high, _, _ = cv2.minMaxLoc(small)
    detail = without_lighting(unit_range(small))
    contrast = float(cv2.meanStdDev(detail)[1][0, 0])
    if contrast < _GRADIENT_RESIDUE or _is_faint(grey, contrast * (high - low) / 2, rounded):
        return True
    return _is_pixel_noise(detail) and not _has_fine_structure(grey)


def _is_faint(grey: Grey, contrast: float, rounded: bool) -> bool:
    """Only data in whole levels can be faint. Heights of 100 ± 0.5 are as clear as any."""
    if contrast > _JPEG_LEVELS:
        return False
    sample = sample_of(grey)
    whole = np.array_equal(sample, sample.round())
    if not (whole or rounded) or (
        whole and -1 <= sample.min() <= 1 and sample.max() < _MOST_LABELS
    ):
        return False
    return contrast < _ROUNDING_LEVELS or _is_blocky(grey)


def _is_blocky(grey: Grey) -> bool:
    [patch] = tiles(grey, _PATCH_PX, 1)
    for view in (patch, patch.T):
        steps = np.abs(np.diff(view)).mean(axis=0)
        by_place = [steps[place::_JPEG_BLOCK_PX].mean() for place in range(_JPEG_BLOCK_PX)]
        if max(by_place) <= _BLOCKINESS * np.median(by_place):
            return False
    return True


def _is_pixel_noise(detail: Grey) -> bool:
    """Each halving of the side quarters the variance of white noise, and of little else."""
    grids = [detail]
    for tolerance in _WHITENESS:
        grids.append(resample(grids[-1], len(grids[-1]) // 2, len(grids[-1]) // 2))
        finer, coarser = (float(grid.var()) + 1e-20 for grid in grids[-2:])
        if abs(np.log(4 * coarser / finer)) > tolerance:
            return False
    power = np.abs(np.fft.rfft2(grids[1])) ** 2
    return bool(power.max() < _PEAK * power.mean())


def _has_fine_structure(grey: Grey) -> bool:
    """Whether pixels are related further apart than demosaicing or JPEG spreads a camera's noise.

    Small, scattered elements average like noise in a shrunken image, but not in its own pixels.
    """
    [middle] = tiles(grey, _PATCH_PX, 1)
    patch = without_lighting(unit_range(middle))
    # Diagonally, to miss the stripes that a sensor's rows and columns leave.
    covariances = [
        np.mean([view[lag:, lag:] * view[:-lag, :-lag] for view in (patch, patch[::-1])])
        for lag in range(4, 9)
    ]
    return bool(np.abs(covariances).max() > _NOISE_CORRELATION * patch.var())
