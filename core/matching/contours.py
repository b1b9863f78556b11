"""Skeletons as ordered contours, and contours as segments of equal length."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from texture_scale.thv.kernels.simd import compiled
from texture_scale.types import Indices, Mask


@dataclass(frozen=True, eq=False)
class Contours:
    """Contour `i` is `points[starts[i]:starts[i + 1]]`, as (x, y). A loop ends where it began."""

    points: Indices
    starts: Indices

    def __len__(self) -> int:
        return len(self.starts) - 1

    def distances_along(self) -> NDArray[np.float64]:
        """Each point's distance in pixels along all the contours, laid end to end."""
        steps = np.hypot(*np.diff(self.points, axis=0, prepend=self.points[:1]).T)
        return np.cumsum(steps)


@dataclass(frozen=True, eq=False)
class Segments:
    """Contour `i` has the segments `starts[i]:starts[i + 1]`, in order.

    `midpoints` is (n, 2), as (x, y) on the contour. `orientations_deg` is the direction of each
    chord, anticlockwise from horizontal, in (0, 180].
    """

    midpoints: NDArray[np.float64]
    orientations_deg: NDArray[np.float64]
    starts: Indices
    length_px: int

    def __len__(self) -> int:
        return len(self.midpoints)


def trace(skeleton: Mask) -> Contours:
    """Follow lines one pixel wide. Each runs between ends or junctions, or is a loop."""
    padded = np.pad(skeleton, 1)
    width = padded.shape[1]
    pixels, starts = _follow_all(padded.ravel(), width)
    return Contours(np.column_stack((pixels % width - 1, pixels // width - 1)), starts)


def segment(contours: Contours, length_px: int) -> Segments:
    """Cut each contour into as many whole segments as fit. Shorter contours are dropped."""
    along = contours.distances_along()
    first, last = along[contours.starts[:-1]], along[contours.starts[1:] - 1]
    # The running sum is inexact, which must not cost a contour its last segment.
    counts = ((last - first + 1e-6) // length_px).astype(np.int64)
    first, counts = first[counts > 0], counts[counts > 0]
    starts = np.concatenate(([0], np.cumsum(counts)))
    if not counts.size:
        return Segments(np.empty((0, 2)), np.empty(0), starts, length_px)
    begins = np.repeat(first - starts[:-1] * length_px, counts) + np.arange(starts[-1]) * length_px
    marks = begins[:, None] + np.array([0, 0.5, 1]) * length_px
    x, y = (np.interp(marks, along, axis).round(5) for axis in contours.points.T)
    clockwise = np.degrees(np.arctan2(y[:, 2] - y[:, 0], x[:, 2] - x[:, 0]))
    return Segments(np.column_stack((x[:, 1], y[:, 1])), 180 - clockwise % 180, starts, length_px)


@compiled
def _follow_all(on: Mask, width: int) -> tuple[Indices, Indices]:
    around = np.array([1, -1, width, -width, width + 1, width - 1, 1 - width, -1 - width])
    pixels = np.flatnonzero(on)
    degree = np.zeros(on.size, np.uint8)
    for pixel in pixels:
        for step in around:
            degree[pixel] += on[pixel + step]
    seen = np.zeros(on.size, np.bool_)
    # At worst every pixel is a contour of its own, with a junction at each end.
    path = np.empty(3 * pixels.size, np.int64)
    starts = np.zeros(pixels.size + 1, np.int64)
    size = count = 0
    # Open lines first, from their ends and junctions. What is left can only be loops.
    for loops in (False, True):
        for origin in pixels:
            if seen[origin] or (degree[origin] == 2) != loops:
                continue
            for step in around:
                before, here = origin, origin + step
                if not on[here] or seen[here] or degree[here] > 2:
                    continue
                seen[origin] = degree[origin] <= 2
                path[size] = origin
                size += 1
                while True:
                    path[size] = here
                    size += 1
                    seen[here] = degree[here] <= 2
                    if degree[here] != 2 or here == origin:
                        break
                    for onward in around:
                        if on[here + onward] and here + onward != before:
                            before, here = here, here + onward
                            break
                count += 1
                starts[count] = size
    return path[:size], starts[: count + 1]
