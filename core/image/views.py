"""Parts and reductions of an image that keep the work bounded at any size."""

import math

import cv2
import numpy as np

from texture_scale.types import Grey, Samples

# An image up to this many pixels is measured whole, at its own resolution.
BUDGET_PX = 1100 * 1100
_NARROWEST_PX = 128


def reduction(grey: Grey) -> int:
    """The smallest whole factor that brings the image within budget and leaves it some breadth."""
    needed = math.ceil(math.sqrt(grey.size / BUDGET_PX))
    return max(1, min(needed, min(grey.shape) // _NARROWEST_PX))


def reduced(grey: Grey, factor: int) -> Grey:
    """Means of `factor`×`factor` blocks."""
    if factor == 1:
        return grey
    if factor % 2 == 0 and factor > 2:
        return reduced(halved(grey), factor // 2)
    rows, columns = (n // factor for n in grey.shape)
    whole_blocks = grey[: rows * factor, : columns * factor]
    means = cv2.resize(whole_blocks, (columns, rows), interpolation=cv2.INTER_AREA)
    return np.asarray(means, np.float32)


def halved(pixels: Samples) -> Samples:
    """Means of 2×2 blocks. OpenCV halves twice in far less time than it takes to quarter."""
    rows, columns = pixels.shape[0] // 2, pixels.shape[1] // 2
    return np.asarray(cv2.resize(pixels[: 2 * rows, : 2 * columns], (columns, rows)))


def tiles(grey: Grey, side: int, count: int) -> list[Grey]:
    """About `count` squares, spread evenly over the image."""
    rows, columns = grey.shape
    side = min(side, rows, columns)
    down = min(max(1, round(math.sqrt(count * rows / columns))), count, round(rows / side))
    across = min(max(1, round(count / down)), round(columns / side))
    tops, lefts = (
        [min(max(0, round((i + 0.5) * n / k - side / 2)), n - side) for i in range(k)]
        for n, k in ((rows, down), (columns, across))
    )
    return [grey[y : y + side, x : x + side] for y in tops for x in lefts]
