"""Local ternary patterns: which of eight points on a ring are clearly lighter, or darker."""

import math

import numpy as np
from numpy.typing import NDArray

from texture_scale.thv.kernels.simd import compiled
from texture_scale.types import Grey, Indices

_POINTS = 8
# Its multiples pick rows evenly, and in step with no period.
_GOLDEN_RATIO = (1 + 5**0.5) / 2
_CODES = np.arange(2**_POINTS)
# Row k reorders a histogram of codes as turning the image by k steps of 45° would.
TURNS = np.array([(_CODES << k | _CODES >> _POINTS - k) % _CODES.size for k in range(_POINTS)])


def ternary_patterns(
    grey: Grey, radius_px: float, threshold: float, share: float = 1.0
) -> NDArray[np.float64]:
    """Shares of each code: [ring as it is or turned by 22.5°, lighter or darker, code].

    Bit k is the point k·45° anticlockwise from the east. It is set where that point differs from
    the centre by more than `threshold` times the image's mean difference. A ring's shares sum to 1.
    Only this `share` of the rows is counted.
    """
    grey = np.ascontiguousarray(grey, np.float32)
    margin = math.floor(radius_px) + 1
    rows = np.arange(margin, len(grey) - margin)
    rows = rows[rows * _GOLDEN_RATIO % 1 < share]
    shares = []
    for half_step in (0, 0.5):
        points = radius_px * np.exp(-2j * np.pi * (np.arange(_POINTS) + half_step) / _POINTS)
        offsets = np.column_stack((points.imag, points.real)).round(9)
        counts = _count_codes(grey, rows, offsets, margin, threshold)
        shares.append(counts / counts.sum())
    return np.array(shares)


@compiled
def _count_codes(
    grey: Grey, rows: Indices, offsets: NDArray[np.float64], margin: int, threshold: float
) -> NDArray[np.int64]:
    width = grey.shape[1] - 2 * margin
    differences = np.empty(width, np.float32)
    totals = np.zeros(width)
    for row in rows:
        for point in range(_POINTS):
            _differences(grey, row, margin, offsets[point, 0], offsets[point, 1], differences)
            for x in range(width):
                totals[x] += abs(differences[x])
    limit = np.float32(threshold * totals.mean() / (len(rows) * _POINTS))
    counts = np.zeros((2, 2**_POINTS), np.int64)
    lighter, darker = np.zeros(width, np.uint8), np.zeros(width, np.uint8)
    for row in rows:
        # Eight shifts push the last row's codes out.
        for point in range(_POINTS - 1, -1, -1):
            _differences(grey, row, margin, offsets[point, 0], offsets[point, 1], differences)
            for x in range(width):
                lighter[x] = lighter[x] << 1 | (differences[x] > limit)
                darker[x] = darker[x] << 1 | (differences[x] < -limit)
        for x in range(width):
            counts[0, lighter[x]] += 1
            counts[1, darker[x]] += 1
    return counts


@compiled
def _differences(grey: Grey, row: int, margin: int, dy: float, dx: float, out: Grey) -> None:
    """Along one row, the interpolated value at (dx, dy) from each pixel, less the pixel's own."""
    top, left = row + math.floor(dy), margin + math.floor(dx)
    down, across = np.float32(dy % 1), np.float32(dx % 1)
    upper, lower, centres = grey[top, left:], grey[top + 1, left:], grey[row, margin:]
    for x in range(out.size):
        above = upper[x] + across * (upper[x + 1] - upper[x])
        below = lower[x] + across * (lower[x + 1] - lower[x])
        out[x] = above + down * (below - above) - centres[x]
