"""How far the median size of one field may lie from that of the whole material."""

import math

import numpy as np
from scipy.special import ndtri, stdtrit

from texture_scale.elements.votes import Votes

# Blocks are at least this many elements wide, and a large field has this many across: few, since
# real sands are patchy over long distances.
_BLOCK_ELEMENTS = 2
_BLOCKS_ACROSS = 3
# The network's own error on clean, generated cells and discs, at 95%. No larger field removes it.
_METHOD_ERROR = 0.035


def interval(size_px: float, sampling_error: float) -> tuple[float, float]:
    factor = math.exp(math.hypot(sampling_error, _METHOD_ERROR))
    return size_px / factor, size_px * factor


def sampling_error(votes: Votes, size_px: float, area_px: float) -> float:
    """How far sampling may have moved the median, at 95%, in natural logs.

    This is Woodruff's interval: that of the share of area below the median, read back as sizes.
    The share's variance is that between blocks of the field, since neighbours are often alike.
    A few blocks can agree by chance, so it is never taken as less than for independent elements.
    """
    side = max(_BLOCK_ELEMENTS * size_px, math.sqrt(area_px) / _BLOCKS_ACROSS)
    columns, rows = (votes.x_px // side).astype(int), (votes.y_px // side).astype(int)
    blocks = rows * (columns.max() + 1) + columns
    shares = votes.mass / votes.mass.sum()
    excess = np.bincount(blocks, shares * np.where(votes.size_px < size_px, 0.5, -0.5))
    freedom = max(3, 1 / (np.bincount(blocks, shares) ** 2).sum() - 1)
    between = stdtrit(freedom, 0.975) * math.sqrt((excess**2).sum() * (1 + 1 / freedom))
    reach = max(between, ndtri(0.975) / 2 / math.sqrt(votes.effective_count))
    # Close quantiles are noisy and far ones are strays, so the slope is read between those.
    inner = min(max(reach, 0.15), 0.35)
    low, high = votes.quantiles([0.5 - inner, 0.5 + inner])
    return float(math.log(high / low) / 2 * reach / inner)
