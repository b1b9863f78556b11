"""Blurred indicator layers on a coarse grid, for all five gammas at once.

Pixels are grouped by code. A class's layer at one gamma is the sum of its codes of greater depth,
and the flat layer is what the other six leave, so 30 planes serve all 35 layers.
"""

from typing import Any

import numpy as np
import scipy.fft
from numpy.typing import NDArray

from texture_scale.thv.gaussian import gaussian_band
from texture_scale.thv.kernels.filtering import STEP, weighted_rows
from texture_scale.thv.kernels.labelling import LEVELS, Codes
from texture_scale.thv.kernels.simd import (
    LANES,
    add_product,
    aligned,
    compiled,
    load,
    repeat,
    store,
)
from texture_scale.types import Grey

_CODES = 8 * (LEVELS + 1)
_SHAPES = 6  # the classes other than flat


def code_shares(codes: Codes) -> NDArray[np.float64]:
    """The share of pixels with each code, by depth and label."""
    counts = np.zeros((4, _CODES), np.int64)
    _count(codes.ravel(), counts)
    return np.asarray(counts.sum(axis=0).reshape(-1, 8) / codes.size)


def layer_power(
    codes: Codes, shares: NDArray[np.float64], blur: float, grid: tuple[int, int], spectral: bool
) -> Grey:
    """Squares of the centred, blurred layers, summed over classes: shape (LEVELS, *grid).

    With `spectral`, the squares are of each layer's orthonormal DCT. Their mean is the same.
    """
    present = np.flatnonzero(shares.ravel()[8:]) + 8
    # Pixels that are always flat go to one spare slot, which is never read.
    slots = np.full(_CODES, len(present), np.uint8)
    slots[present] = np.arange(len(present))

    down = gaussian_band(codes.shape[0], grid[0], blur, 0, LANES)
    across = gaussian_band(codes.shape[1], grid[1], blur, 0, STEP)
    ring = 1 << across.weights.shape[1].bit_length()
    columns = aligned(ring, (len(present) + 1) * LANES)
    planes = aligned(len(across.starts) * STEP, len(present), len(down.starts) * LANES)
    means = shares.ravel()[present].astype(np.float32)
    _blur(codes, slots, means, *down[1:], *across[1:], columns, planes)

    if spectral and planes.size:
        inside = planes[: grid[1], :, : grid[0]]
        inside[...] = scipy.fft.dctn(inside, axes=(0, 2), norm="ortho", overwrite_x=True)
    power = aligned(LEVELS, grid[1], planes.shape[2])
    _square(planes, slots, power, aligned(_SHAPES, LANES))
    return power[..., : grid[0]].transpose(0, 2, 1)


@compiled
def _count(codes: Codes, counts: Any) -> None:
    # Neighbours often share a code, and would wait on each other for a single counter.
    for index in range(len(codes)):
        counts[index & 3, codes[index]] += 1


@compiled
def _blur(
    codes: Codes,
    slots: Any,
    means: Grey,
    tops: Any,
    down: Grey,
    lefts: Any,
    across: Grey,
    columns: Grey,
    planes: Grey,
) -> None:
    """Fill `planes[coarse x, slot, coarse y]`, a vector of coarse rows at a time.

    Blurring down needs no multiplying: each pixel adds its row's weights to its own code's slot.
    The ring `columns` holds those sums, in cache, until they have been blurred across.
    """
    wrap = len(columns) - 1
    one, zero = repeat(np.float32(1)), repeat(np.float32(0))
    for strip in range(len(tops)):
        done = 0
        for block in range(len(lefts)):
            needed = lefts[block] + across.shape[1]
            for x in range(done, needed):
                for lane in range(0, columns.shape[1], LANES):
                    store(columns, (x & wrap, lane), zero)
            for tap in range(down.shape[1]):
                weights = load(down, (strip, tap, 0))
                line = codes[tops[strip] + tap]
                for x in range(done, needed):
                    where = (x & wrap, slots[line[np.uintp(x)]] * LANES)
                    store(columns, where, add_product(load(columns, where), weights, one))
            done = needed
            for slot in range(len(means)):
                start, lane = lefts[block], slot * LANES
                rows = weighted_rows(across[block], start, wrap, columns, lane, -means[slot])
                for row in range(STEP):
                    store(planes, (block * STEP + row, slot, strip * LANES), rows[row])


@compiled
def _square(planes: Grey, slots: Any, power: Grey, layers: Grey) -> None:
    """From the deepest level up, since each class's layer adds to that of the level below."""
    one, zero = repeat(np.float32(1)), repeat(np.float32(0))
    for x in range(power.shape[1]):
        for y in range(0, planes.shape[2], LANES):
            for shape in range(_SHAPES):
                store(layers, (shape, 0), zero)
            for level in range(LEVELS - 1, -1, -1):
                squares, total = zero, zero
                for shape in range(_SHAPES):
                    layer, slot = load(layers, (shape, 0)), slots[8 * (level + 1) + shape + 1]
                    if slot < planes.shape[1]:
                        layer = add_product(layer, load(planes, (x, np.intp(slot), y)), one)
                        store(layers, (shape, 0), layer)
                    squares = add_product(squares, layer, layer)
                    total = add_product(total, layer, one)
                store(power, (level, x, y), add_product(squares, total, total))
