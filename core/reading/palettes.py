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
    if table.dtype.itemsize > 1 and (
        table.max() < 256 or not np.any((table % 256) * (table % 257))
    ):
        table = (table >> 8 if table.max() > 255 else table).astype(np.uint8)
    if _is_display_table(table, scientific):
        return indices
    return np.asarray(np.take(table if np.ptp(table, axis=1).any() else table[:, 0], indices, 0))


def _is_display_table(table: Samples, scientific: bool) -> bool:
    # Writers pad a short table with black.
    used = table[: np.flatnonzero(table.any(axis=1)).max(initial=0) + 1]
    levels = used * (255 / np.iinfo(table.dtype).max)
    if len(levels) < _FEWEST_COLOURS:
        return False
    steps, bends = (np.abs(np.diff(levels, order, axis=0)).max(axis=1) for order in (1, 2))
    coloured = np.median(np.ptp(levels, axis=1)) > 0
    # Greys that repeat are a contrast setting, which clips. Distinct ones are the image's own.
    contrast = np.diff(levels[:, 0]).min() == 0
    ramp = (coloured or contrast) and np.quantile(bends, 0.8) <= _LARGEST_BEND
    return bool(np.quantile(steps, 0.9) <= _LARGEST_STEP and (scientific or ramp))
