"""How far the median size of one field may lie from that of the whole material."""

import math

import numpy as np
from scipy.special import stdtrit

from texture_scale.elements.votes import Votes

# Blocks are at least this many elements wide, and a large field has this many across.
_BLOCK_ELEMENTS = 1.5
_BLOCKS_ACROSS = 6
_FLOOR = 0.005


def relative_error(votes: Votes, size_px: float, area_px: float) -> float:
    """The half-width of the median's 95% interval, in natural logs.

    This is Woodruff's interval: that of the share of area below the median, read back as sizes.
    The share's variance is that between blocks of the field, since neighbours are often alike.
    """
    side = max(_BLOCK_ELEMENTS * size_px, math.sqrt(area_px) / _BLOCKS_ACROSS)
    columns, rows = (votes.x_px // side).astype(int), (votes.y_px // side).astype(int)
    blocks = rows * (columns.max() + 1) + columns
    shares = votes.mass / votes.mass.sum()
    excess = np.bincount(blocks, shares * np.where(votes.size_px < size_px, 0.5, -0.5))
    freedom = max(1, 1 / (np.bincount(blocks, shares) ** 2).sum() - 1)
    reach = stdtrit(freedom, 0.975) * math.sqrt((excess**2).sum() * (1 + 1 / freedom))
    # The far tails of the votes are strays, so a wide interval is extended from the middle.
    inner = min(max(reach, 0.05), 0.35)
    low, high = votes.quantiles([0.5 - inner, 0.5 + inner])
    return math.hypot(math.log(high / low) / 2 * reach / inner, _FLOOR)
