"""The 2×2 pattern of colour filters (a Bayer mosaic) in a camera's raw data, saved as grey."""

import math
from functools import lru_cache

import cv2
import numpy as np

from texture_scale.image.caution import Caution
from texture_scale.types import Grey, Indices, Mask

MOSAIC_REMOVED = Caution(
    "raw_mosaic",
    "The image seems to be a colour camera's raw mosaic, so its 2×2 pattern was removed. "
    "Export a developed image if you can. If the pattern is real, set specimen to all.",
)
# The four sites differ by this share of the contrast before a mosaic moves a length.
_WEAKEST_MOSAIC = 0.08
# They must differ by this many standard errors too, over at least so many of the cells tried.
_SIGNIFICANCE = 4
_CELLS_TRIED, _FEWEST_CELLS = 1500, 100
# 1 − sin⁸(ω/2): it stops a period of two pixels, and passes 94% of a period of four.
_NOTCH = np.array([-1, 8, -28, 56, 186, 56, -28, 8, -1], np.float32) / 256


def mosaic_sites(grey: Grey, valid: Mask | None) -> Grey | None:
    """The mean and spread at each site of a 2×2 mosaic, if the image lies under one."""
    rows, columns = _places(*grey.shape)
    if valid is not None:
        whole = valid[rows, columns].all(axis=0)
        rows, columns = rows[:, whole], columns[:, whole]
    sites = grey[rows, columns].astype(float)
    if sites.shape[1] < _FEWEST_CELLS:
        return None
    means, spreads = sites.mean(axis=1), sites.std(axis=1)
    chance = (sites - sites.mean(axis=0)).std(axis=1).max() / math.sqrt(sites.shape[1])
    if (
        means.std() <= max(_WEAKEST_MOSAIC * spreads.mean(), _SIGNIFICANCE * chance)
        or not spreads.min()
    ):
        return None
    # Under a mosaic every site sees much the same picture. Lines ruled at even places do not.
    if spreads.min() < 0.1 * spreads.max() or np.mean(np.ptp(sites, axis=0) == 0) > 0.5:
        return None
    kept = np.ones(grey.shape, np.uint8) if valid is None else valid.view(np.uint8)
    exact = [cv2.meanStdDev(grey[y::2, x::2], mask=kept[y::2, x::2]) for y, x in np.ndindex(2, 2)]
    return np.array(exact, np.float32).reshape(2, 2, 2)


@lru_cache(maxsize=8)
def _places(rows: int, columns: int) -> tuple[Indices, Indices]:
    """The four pixels of cells that lie at random, so as to beat against no pattern."""
    rng = np.random.default_rng(0)
    tops, lefts = (2 * rng.integers(side // 2, size=_CELLS_TRIED) for side in (rows, columns))
    return np.sort(tops) + np.array([[0], [0], [1], [1]]), lefts + np.array([[0], [1], [0], [1]])


def balanced(grey: Grey, sites: Grey) -> Grey:
    """Each site brought to the common mean and spread."""
    even, (mean, spread) = np.empty_like(grey), sites.mean(axis=(0, 1))
    for y, x in np.ndindex(2, 2):
        even[y::2, x::2] = (grey[y::2, x::2] - sites[y, x, 0]) * (spread / sites[y, x, 1]) + mean
    return even


def without_mosaic(grey: Grey) -> Grey:
    """Where the specimen's colour varies, some mosaic outlives balancing."""
    return np.asarray(cv2.sepFilter2D(grey, -1, _NOTCH, _NOTCH), np.float32)
