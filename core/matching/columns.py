"""BIF columns: how often each stack of labels, from fine to coarse, occurs at a pixel."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from texture_scale.thv.bif import CLASS_NAMES, to_surface
from texture_scale.thv.kernels.labelling import label_codes, labels_at
from texture_scale.types import Grey

_CLASSES = len(CLASS_NAMES) - 1


def bif_columns(
    grey: Grey, stacks: Sequence[Sequence[float]], grid: tuple[int, int] | None = None
) -> list[NDArray[np.float64]]:
    """For each stack of n sigmas, finest first, the shares of its 6^n columns.

    They are counted at every pixel, or on an even `grid` of that many rows and columns.
    There is no flat class, so brightness and contrast play no part. A pixel with no structure
    at all counts as a slope.
    """
    surface = to_surface(grey)
    labels = {
        sigma: labels_at(label_codes(surface, sigma, [0], grid), 0).ravel().clip(1) - 1
        for sigma in {sigma for stack in stacks for sigma in stack}
    }
    shares = []
    for finest, *coarser in stacks:
        columns = labels[finest].astype(np.uint16)
        for sigma in coarser:
            columns = columns * _CLASSES + labels[sigma]
        shares.append(np.bincount(columns, minlength=_CLASSES ** (1 + len(coarser))) / columns.size)
    return shares
