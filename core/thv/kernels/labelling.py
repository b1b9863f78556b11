"""One sigma's BIF labels at several gammas, in one pass and one byte per pixel.

A pixel's code is `8 * depth + label`. The label is its best class other than flat, and the depth
counts the gammas, taken in rising order, at which that class beats flat.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from texture_scale.thv import bif
from texture_scale.thv.bif import ORDERS, Labels, Surface
from texture_scale.thv.kernels.filtering import STEP, filter_block, filter_columns, whole_vectors
from texture_scale.thv.kernels.simd import aligned, compiled, inlined
from texture_scale.types import Grey

Codes = NDArray[np.uint8]

LEVELS = 5

_strongest_class = inlined(bif.strongest_class)
_stands_out = inlined(bif.stands_out)


def label_codes(
    surface: Surface, sigma: float, gammas: Sequence[float], grid: tuple[int, int] | None = None
) -> Codes:
    """Codes in the surface's shape, or on an even `grid`, for up to `LEVELS` rising gammas."""
    across, down = bif.separated_filters(surface.values, sigma, filter_columns, STEP, grid)
    planes = tuple(map(whole_vectors, across))
    weights = tuple(band.weights for band in down)
    # A fixed number of gammas lets the loop over pixels become vector code.
    levels = tuple(np.float32(gammas[min(level, len(gammas) - 1)]) for level in range(LEVELS))
    jet = aligned(len(ORDERS), STEP, planes[0].shape[1])
    codes = np.empty((len(down[0].starts), jet[0].size), np.uint8)
    _label(weights, down[0].starts, planes, levels, surface.mean, surface.deviation, jet, codes)
    rows, columns = grid or surface.values.shape
    return np.ascontiguousarray(codes.reshape(-1, jet.shape[2])[:rows, :columns])


def labels_at(codes: Codes, level: int) -> Labels:
    """The label map for the gamma at index `level`."""
    return np.asarray((codes & 7) * (codes >= 8 * (level + 1)))


@compiled
def _label(
    weights: Any,
    starts: Any,
    planes: Any,
    gammas: Any,
    mean: Any,
    deviation: Any,
    jet: Grey,
    codes: Codes,
) -> None:
    flat = jet.reshape(len(ORDERS), -1)
    for block in range(len(starts)):
        for index, (down, across) in enumerate(ORDERS):
            filter_block(weights[down][block], starts[block], planes[across], jet[index])
        c, cx, cy, cxx, cxy, cyy = flat[0], flat[1], flat[2], flat[3], flat[4], flat[5]
        line = codes[block]
        for x in range(len(line)):
            code, strength = _strongest_class(cx[x], cy[x], cxx[x], cxy[x], cyy[x])
            for level in range(LEVELS):
                code += np.uint8(8) * _stands_out(strength, c[x], gammas[level], mean, deviation)
            line[x] = code
