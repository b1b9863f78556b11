"""Hong et al. (2008): at each point, the patch that is most like a neighbour."""

import numpy as np
import scipy.special

from texture_scale.training.thesis.counting import window_counts
from texture_scale.types import Grey

_ENTROPY_WEIGHT, _RADIUS_WEIGHT = 0.001, 0.1  # α and β, as the thesis quotes them
_RADII = np.unique(np.round(2 ** np.arange(0, 6.1, 0.25)).astype(int))
_POINTS = 16  # along each side
_BIN = 4  # grey levels
_NEIGHBOURS = np.array([(y, x) for y in (0, -1, 1) for x in (0, -1, 1)])  # the patch itself first


def hong_scale(frame: Grey) -> float:
    """The mean over a grid of points of the best patch's side, in pixels. Grey is 0 to 255."""
    sides = 2 * _RADII + 1
    margin = 2 * sides[-1]
    padded = np.pad(frame, margin, "symmetric")
    rows, columns = ((np.arange(_POINTS) + 0.5) * n // _POINTS + margin for n in frame.shape)
    # Axes: neighbour, radius, row, column.
    radius, side = _RADII[:, None, None], sides[:, None, None]
    down, across = _NEIGHBOURS.T[..., None, None, None]
    top = rows.astype(int)[:, None] - radius + down * side
    left = columns.astype(int) - radius + across * side

    distance, entropy, below = np.zeros(()), np.zeros(()), np.zeros(())
    for level in range(_BIN, 256 + _BIN, _BIN):
        cumulative = window_counts(padded < level, top, left, side) / side**2
        # In one dimension, the Wasserstein distance is the area between two cumulative curves.
        distance = distance + _BIN * np.abs(cumulative[1:] - cumulative[0])
        entropy = entropy + scipy.special.entr(cumulative[0] - below)
        below = cumulative[0]
    energy = distance.min(axis=0) - _ENTROPY_WEIGHT * entropy + _RADIUS_WEIGHT * radius
    return float(sides[energy.argmin(axis=0)].mean())
