"""BIF columns: how often each stack of labels, from fine to coarse, occurs at a pixel."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from texture_scale.thv.bif import CLASS_NAMES, bif_labels
from texture_scale.types import Grey

_CLASSES = len(CLASS_NAMES) - 1


def bif_columns(grey: Grey, sigmas: Sequence[float] = (1, 2, 4, 8)) -> NDArray[np.float64]:
    """The shares of the 6^len(sigmas) columns, finest scale first.

    There is no flat class, so brightness and contrast play no part. A pixel with no structure
    at all counts as a slope.
    """
    columns = np.zeros(grey.shape, np.int32)
    for sigma in sigmas:
        columns = columns * _CLASSES + (np.maximum(bif_labels(grey, sigma, 0), 1) - 1)
    return np.bincount(columns.ravel(), minlength=_CLASSES ** len(sigmas)) / columns.size
