"""Missing and hot pixels. Both functions edit the array that they are given."""

import math

import numpy as np
from numpy.typing import NDArray

from texture_scale.errors import BlankImage
from texture_scale.types import Samples

# Faults are rare. Anything that covers more of the image than this is part of the picture.
_RARE = 0.0025
_SAMPLE_SIZE = 16_000
_NEIGHBOURS = np.array([(dy, dx) for dy in (-1, 0, 1) for dx in (-1, 0, 1) if dy or dx])


def fill_gaps(grey: Samples) -> Samples:
    """Give scattered NaNs and infinities their neighbours' value, and whole areas a flat one."""
    known = np.isfinite(grey)
    if known.all():
        return grey
    if not known.any():
        raise BlankImage("Every pixel is NaN or infinite. Check how the image was exported.")
    count = np.count_nonzero(known)
    grey[~known] = np.median(grey[known][:: count // _SAMPLE_SIZE | 1])
    if count > 0.98 * grey.size:
        gaps = np.nonzero(~known)
        grey[gaps] = _median_of_neighbours(grey, *gaps)
    return grey


def mend_hot_pixels(grey: Samples) -> Samples:
    """Replace lone pixels that lie further outside the image's range than that range is wide.

    In dim data, a handful at full scale would outweigh the whole texture. A real spot is kept,
    because its neighbours are bright too.
    """
    step = math.isqrt(grey.size // _SAMPLE_SIZE) | 1
    sample = np.sort(grey[::step, ::step], axis=None)
    tail = int(_RARE * sample.size)
    low, middle, high = sample[[tail, sample.size // 2, -1 - tail]]
    floor, ceiling = low - (high - low), high + (high - low)
    if low == high or (floor <= grey.min() and grey.max() <= ceiling):
        return grey
    outside = (grey < floor) | (grey > ceiling)
    if np.count_nonzero(outside) > 2 * _RARE * grey.size:
        return grey
    rows, columns = np.nonzero(outside)
    around = _median_of_neighbours(grey, rows, columns)
    lone = np.abs(around - middle) < np.abs(grey[rows, columns] - middle) / 4
    lone |= (low <= around) & (around <= high)
    grey[rows[lone], columns[lone]] = around[lone]
    return grey


def _median_of_neighbours(
    grey: Samples, rows: NDArray[np.intp], columns: NDArray[np.intp]
) -> Samples:
    height, width = grey.shape
    around = [
        grey[(rows + dy).clip(0, height - 1), (columns + dx).clip(0, width - 1)]
        for dy, dx in _NEIGHBOURS
    ]
    return np.asarray(np.median(around, axis=0))
