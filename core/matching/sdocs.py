"""Dong and Chantler's spatial distribution of contour segments, and their chain-code baseline.

docs/similarity.md lists the readings chosen where the paper is silent.
"""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from texture_scale.matching import histograms
from texture_scale.matching.contours import Contours, Segments, segment, trace
from texture_scale.matching.edges import halvings, skeleton
from texture_scale.matching.histograms import Histogram
from texture_scale.thv.kernels.simd import compiled
from texture_scale.types import Grey, Indices

DISTANCE_BINS = 64
# Pairs grow as the square, so one huge spiral would take minutes without a limit.
_MOST_ANCHORS = 2048

# Freeman's code of a step, indexed by [dy + 1, dx + 1]: anticlockwise from the east.
_CHAIN_CODES = np.array([[3, 2, 1], [4, 0, 0], [5, 6, 7]])


def sdocs(grey: Grey, bins: int, lengths_px: Sequence[int], levels: int = 5) -> Histogram:
    """Both kinds of segment histogram, for each segment length at each pyramid level."""

    def of_level(contours: Contours) -> Histogram:
        parts = []
        for length in lengths_px:
            segments = segment(contours, length)
            parts.append(histograms.from_counts(joint_histogram(segments, bins)))
            parts.append(aura_matrices(segments, bins))
        return histograms.join(parts)

    return _over_levels(of_level, grey, levels)


def chain_codes(grey: Grey, levels: int = 5) -> Histogram:
    """The chain-code histogram of each pyramid level."""
    return _over_levels(
        lambda found: histograms.from_counts(chain_code_counts(found)), grey, levels
    )


def _over_levels(of_level: Callable[[Contours], Histogram], grey: Grey, levels: int) -> Histogram:
    # Weighted by area, as raw counts would be. With equal weights, the few segments of the
    # smallest levels drown the rest in sampling noise.
    parts = [of_level(trace(skeleton(level))) for level in halvings(grey, levels)]
    return histograms.join(parts, [4.0**-level for level in range(levels)])


def chain_code_counts(contours: Contours) -> Indices:
    """Steps in each of the 8 directions, along every contour and back, as its outline goes."""
    steps = np.delete(np.diff(contours.points, axis=0), contours.starts[1:-1] - 1, axis=0)
    forward = np.bincount(_CHAIN_CODES[steps[:, 1] + 1, steps[:, 0] + 1], minlength=8)
    return forward + np.roll(forward, 4)


def angle_bins(segments: Segments, bins: int) -> Indices:
    """Bin `k` is centred on k·180/bins degrees, so level and upright lines are mid-bin."""
    return np.floor(segments.orientations_deg * bins / 180 + 0.5).astype(np.int64) % bins


def joint_histogram(segments: Segments, bins: int) -> NDArray[np.float64]:
    """The mean over contours of the shares of their segment pairs.

    Indexed by [distance in segment lengths, acute angle in bins]: (64, bins/2 + 1).
    """
    return _pairs_within_contours(
        segments.midpoints / segments.length_px, angle_bins(segments, bins), segments.starts, bins
    )


def aura_matrices(segments: Segments, bins: int) -> Histogram:
    """Pairs of segments up to one segment length apart on each axis, whatever their contours.

    Cells are [dy, dx + length, first angle, second angle] in an array of shape
    (length + 1, 2·length + 1, bins, bins). A displacement's opposite would only repeat its
    matrix transposed, so each pair counts once, from the earlier segment in reading order.
    """
    reach = segments.length_px
    x, y = np.floor(segments.midpoints + 0.5).astype(np.int64).T
    angles = angle_bins(segments, bins)
    order = np.lexsort((angles, x, y))
    cells = _pairs_nearby(x[order], y[order], angles[order], reach, bins)
    return histograms.from_samples(cells, (reach + 1) * (2 * reach + 1) * bins * bins)


@compiled
def _pairs_within_contours(
    places: NDArray[np.float64], angles: Indices, starts: Indices, bins: int
) -> NDArray[np.float64]:
    total = np.zeros((DISTANCE_BINS, bins // 2 + 1))
    contours = 0
    for contour in range(starts.size - 1):
        first, end = starts[contour], starts[contour + 1]
        if end - first < 2:
            continue
        contours += 1
        anchors = np.arange(first, end, (end - first - 1) // _MOST_ANCHORS + 1)
        share = 1 / (end - 1 - anchors).sum()
        for i in anchors:
            for j in range(i + 1, end):
                dx, dy = places[j, 0] - places[i, 0], places[j, 1] - places[i, 1]
                apart = min(int(np.sqrt(dx * dx + dy * dy) + 0.5), DISTANCE_BINS - 1)
                turn = abs(angles[i] - angles[j])
                total[apart, min(turn, bins - turn)] += share
    return total / max(contours, 1)


@compiled
def _pairs_nearby(x: Indices, y: Indices, angles: Indices, reach: int, bins: int) -> Indices:
    cells = []
    # With the segments in reading order, each row of the window is a run that only moves forward.
    for dy in range(reach + 1):
        run = 0
        for i in range(x.size):
            row, left = y[i] + dy, x[i] - reach
            run = max(run, i + 1)
            while run < x.size and (y[run] < row or (y[run] == row and x[run] < left)):
                run += 1
            for j in range(run, x.size):
                if y[j] != row or x[j] > x[i] + reach:
                    break
                displacement = dy * (2 * reach + 1) + x[j] - left
                cells.append((displacement * bins + angles[i]) * bins + angles[j])
    return np.array(cells, np.int64)
