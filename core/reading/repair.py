"""Missing and hot pixels. Both functions edit the array that they are given."""

import numpy as np

from texture_scale.errors import BlankImage
from texture_scale.image.tones import RARE, sample_of, trimmed_range
from texture_scale.types import Indices, Samples

Places = tuple[Indices, Indices]

# Up to this share of gaps are specks, which their neighbours can fill.
SPECKS = 0.02
# Where a detector counts a few photons, some pixels get several times as many by chance.
_LEAST_HOT_COUNTS = 64
_NOWHERE = (np.empty(0, np.intp), np.empty(0, np.intp))
_NEIGHBOURS = np.array([(dy, dx) for dy in (-1, 0, 1) for dx in (-1, 0, 1) if dy or dx])


def fill_gaps(grey: Samples, gaps: Samples) -> Samples:
    """Give scattered NaNs and infinities their neighbours' value, and whole areas a flat one."""
    known = ~gaps
    if not known.any():
        raise BlankImage("Every pixel is NaN or marked as missing. Check how it was exported.")
    grey[gaps] = np.median(sample_of(grey, known))
    if np.count_nonzero(gaps) < SPECKS * grey.size:
        grey[gaps] = _median_of_neighbours(grey, *np.nonzero(gaps))
    return grey


def mend_hot_pixels(grey: Samples, counts: bool) -> Places:
    """Replace lone pixels that lie further outside the image's range than that range is wide.

    In dim data, a handful at full scale would outweigh the whole texture. A real spot is kept,
    because its neighbours are bright too. `counts` says that the values are whole numbers.
    Returns the rows and columns of those replaced.
    """
    low, high = trimmed_range(grey)
    margin = max(high - low, _LEAST_HOT_COUNTS * counts)
    floor, ceiling = low - margin, high + margin
    if low == high or (floor <= grey.min() and grey.max() <= ceiling):
        return _NOWHERE
    outside = (grey < floor) | (grey > ceiling)
    if np.count_nonzero(outside) > 2 * RARE * grey.size:
        return _NOWHERE
    rows, columns = np.nonzero(outside)
    around = _median_of_neighbours(grey, rows, columns)
    middle = np.median(sample_of(grey))
    lone = np.abs(around - middle) < np.abs(grey[rows, columns] - middle) / 4
    lone |= (low <= around) & (around <= high)
    grey[rows[lone], columns[lone]] = around[lone]
    return rows[lone], columns[lone]


def _median_of_neighbours(grey: Samples, rows: Indices, columns: Indices) -> Samples:
    height, width = grey.shape
    around = [
        grey[(rows + dy).clip(0, height - 1), (columns + dx).clip(0, width - 1)]
        for dy, dx in _NEIGHBOURS
    ]
    return np.asarray(np.median(around, axis=0))
