"""Gaussian filters as banded matrices, which can change the grid while they blur.

Both grids cover the same span, with samples at the centres of their cells, and borders reflect.
"""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from texture_scale.types import Grey

_REACH = 5  # standard deviations on each side


class Band(NamedTuple):
    """A banded matrix of `size` rows, as dense blocks that skip its zeros.

    `weights[block]` has shape (inputs, rows in a block), and its first input is `starts[block]`.
    The last block is filled out with zeros.
    """

    size: int
    starts: NDArray[np.intp]
    weights: NDArray[np.float32]


@lru_cache(maxsize=128)
def gaussian_band(inputs: int, outputs: int, sigma: float, order: int, step: int) -> Band:
    """A Gaussian's derivative of `order` 0 to 2, times sigma**order, in blocks of `step` rows.

    `sigma` is in input samples.
    """
    row = np.arange(outputs)[:, None]
    centres = (row + 0.5) * inputs / outputs - 0.5
    reach = max(_REACH * sigma, 2)
    taps = np.ceil(centres - reach).astype(np.intp) + np.arange(math.floor(2 * reach) + 1)
    x = (taps - centres) / sigma
    bell = np.exp(-x * x / 2)
    bell /= bell.sum(axis=1, keepdims=True)
    if order:
        # Centring on the sampled moment gives a constant no derivative.
        bell *= x**order - (x**order * bell).sum(axis=1, keepdims=True)

    taps %= 2 * inputs
    taps = np.minimum(taps, 2 * inputs - 1 - taps)
    block = row // step
    first = np.minimum.reduceat(taps.min(axis=1), row[::step, 0])
    width = (taps - first[block]).max() + 1
    starts = np.minimum(first, inputs - width)
    weights = np.zeros((len(starts), width, step))
    np.add.at(weights, (block, taps - starts[block], row % step), bell)
    return Band(outputs, starts, weights.astype(np.float32))


def filter_columns(band: Band, array: Grey) -> Grey:
    """Filter down the columns: shape (inputs, n) becomes (band.size, n)."""
    blocks = [filter_block(band, block, array) for block in range(len(band.starts))]
    return np.concatenate(blocks)[: band.size]


def filter_block(band: Band, block: int, array: Grey) -> Grey:
    """One block's rows of `filter_columns`."""
    start, weights = band.starts[block], band.weights[block]
    return np.asarray(weights.T @ array[start : start + len(weights)])
