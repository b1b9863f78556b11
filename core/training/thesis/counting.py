"""Counts within upright square windows, from an integral image."""

import cv2
import numpy as np
from numpy.typing import NDArray

Integers = NDArray[np.intp]


def window_counts(
    mask: NDArray[np.bool_], top: Integers, left: Integers, side: Integers | int
) -> Integers:
    """The true pixels in each window. `top`, `left` and `side` broadcast together."""
    sums = np.asarray(cv2.integral(mask.view(np.uint8)))
    bottom, right = top + side, left + side
    return np.asarray(sums[bottom, right] - sums[top, right] - sums[bottom, left] + sums[top, left])
