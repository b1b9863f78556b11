"""Banded filters that keep four rows of output in registers."""

from typing import Any

import numpy as np

from texture_scale.thv.gaussian import Band
from texture_scale.thv.kernels.simd import (
    LANES,
    add_product,
    aligned,
    compiled,
    inlined,
    load,
    repeat,
    store,
)
from texture_scale.types import Grey

STEP = 4


def filter_columns(band: Band, array: Grey) -> Grey:
    """`gaussian.filter_columns`, compiled, for a band in blocks of `STEP` rows."""
    source = whole_vectors(array)
    result = aligned(len(band.starts), STEP, source.shape[1])
    _filter_blocks(band.weights, band.starts, source, result)
    return result.reshape(-1, source.shape[1])[: band.size, : array.shape[1]]


def whole_vectors(array: Grey) -> Grey:
    """A contiguous array whose rows are filled out to a multiple of `LANES`."""
    missing = -array.shape[1] % LANES
    return np.ascontiguousarray(np.pad(array, ((0, 0), (0, missing))) if missing else array)


@compiled
def _filter_blocks(weights: Grey, starts: Any, source: Grey, result: Grey) -> None:
    for block in range(len(starts)):
        filter_block(weights[block], starts[block], source, result[block])


@compiled
def filter_block(weights: Grey, start: int, source: Grey, result: Grey) -> None:
    """Fill the `STEP` rows of `result` from the rows of `source` that begin at `start`."""
    for x in range(0, source.shape[1], LANES):
        rows = weighted_rows(weights, start, -1, source, x, np.float32(0))
        for row in range(STEP):
            store(result, (row, x), rows[row])


@inlined
def weighted_rows(weights: Grey, start: int, wrap: int, source: Grey, x: int, bias: Any) -> Any:
    """`STEP` vectors of output at column `x`. Row numbers are masked with `wrap`."""
    a = b = c = d = repeat(bias)
    for tap in range(len(weights)):
        inputs = load(source, ((start + tap) & wrap, x))
        a = add_product(a, inputs, repeat(weights[tap, 0]))
        b = add_product(b, inputs, repeat(weights[tap, 1]))
        c = add_product(c, inputs, repeat(weights[tap, 2]))
        d = add_product(d, inputs, repeat(weights[tap, 3]))
    return a, b, c, d
