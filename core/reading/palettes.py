"""Whether a palette holds an image's colours, or only a way to display its intensities."""

import numpy as np

from texture_scale.types import Samples

# On a scale to 255. ImageJ's and Matplotlib's tables step by less, even when cut to 64 colours,
# and are straight between their knots but for rounding. A photograph's palette is neither.
_LARGEST_STEP = 21
_LARGEST_BEND = 2
_FEWEST_COLOURS = 32


def look_up(indices: Samples, table: Samples, scientific: bool = False) -> Samples:
    """Grey or RGB from a table of (entries, 3) in 8 or 16 bits.

    `scientific` says that the file's writer keeps intensities under a table whenever it can.
    """
    # TIFF stores 16 bits, which are nearly always 8 bits multiplied up.
    if table.max() > 255 and np.all((table % 256 == 0) | (table % 257 == 0)):
        table = table >> 8
    table = table.astype(np.uint8 if table.max() < 256 else np.uint16)
    if _is_display_table(table * (255 / np.iinfo(table.dtype).max), scientific):
        return indices
    return np.asarray((table if np.ptp(table, axis=1).any() else table[:, 0])[indices])


def _is_display_table(levels: Samples, scientific: bool) -> bool:
    # Runs of one colour are padding, or where a contrast setting clips.
    distinct = levels[np.r_[True, _changes(levels) > 0]]
    if len(distinct) < _FEWEST_COLOURS:
        # Bands of colour along all of the table, as in ImageJ's "16 colors".
        return scientific and bool(_changes(levels)[len(levels) // 2 :].any())
    coloured = np.median(np.ptp(distinct, axis=1)) > 0
    # Greys that never repeat are the image's own.
    contrast = np.diff(levels[:, 0]).min() == 0
    ramp = (coloured or contrast) and np.quantile(_changes(distinct, 2), 0.8) <= _LARGEST_BEND
    return bool((scientific or ramp) and np.quantile(_changes(distinct), 0.9) <= _LARGEST_STEP)


def _changes(levels: Samples, order: int = 1) -> Samples:
    return np.asarray(np.abs(np.diff(levels, order, axis=0)).max(axis=1))
