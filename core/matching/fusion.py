"""The default descriptor: BIF columns joined with local ternary patterns.

BIF columns say what shapes there are, and patterns add their direction and contrast. Both are
held as square roots of shares, so Euclidean distance between them is the Hellinger distance.
"""

from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from texture_scale.matching.columns import bif_columns
from texture_scale.matching.edges import standardise
from texture_scale.matching.patterns import TURNS, ternary_patterns
from texture_scale.types import Grey

_COLUMN_SIGMAS = ((1, 2, 4), (1, 1.4, 2, 2.8))
# Smoothing in pixels, radius in pixels, and threshold over the mean difference.
_RINGS = ((0, 1, 0.5), (0, 3, 0.25), (0.7, 3, 1))
_COLUMNS_WEIGHT = 0.6

# Two photographs are seldom equally sharp, so each is also compared with the other softened.
_SOFTENING_PX = 0.8
# A match that needs softening or turning is one of many tried, so it has to be a little better.
_SOFTENED_PENALTY = 1.1
_TURNED_PENALTY = 1.2
# The distance that scores one half: about where `similar` pairs begin.
_HALF_SCORE_DISTANCE = 0.12
_BATCH = 128
# In an image over this size, counting about as many points gives the shares well enough. It is
# prime, so that the grid cannot fall in step with a periodic pattern.
_COUNTED_PX = 223


class Fusion(NamedTuple):
    """`columns` is [softened, cell]. `patterns` is [softened, half-step turn, ring side, code]."""

    columns: NDArray[np.float32]
    patterns: NDArray[np.float32]


def fusion(grey: Grey) -> Fusion:
    sharp = standardise(grey)
    grid = min(grey.shape[0], _COUNTED_PX), min(grey.shape[1], _COUNTED_PX)
    share = grid[0] * grid[1] / grey.size
    columns, patterns = [], []
    for version in (sharp, _blurred(sharp, _SOFTENING_PX)):
        stacks = bif_columns(version, _COLUMN_SIGMAS, grid)
        columns.append(np.concatenate(stacks) * _COLUMNS_WEIGHT / len(stacks))
        rings = [
            ternary_patterns(_blurred(version, sigma), radius_px, threshold, share)
            for sigma, radius_px, threshold in _RINGS
        ]
        patterns.append(np.concatenate(rings, axis=1) * (1 - _COLUMNS_WEIGHT) / len(rings))
    return Fusion(np.sqrt(columns).astype(np.float32), np.sqrt(patterns).astype(np.float32))


def fusion_scores(query: Fusion, others: Sequence[Fusion]) -> NDArray[np.float64]:
    """From 0 to 1 for each of `others`, at its best of 16 turns and three states of focus."""
    turned = np.moveaxis(query.patterns[..., TURNS], -2, 2)  # [softened, half step, turn, ...]
    turned = turned.reshape(2, 2, len(TURNS), -1)
    batches = (others[start : start + _BATCH] for start in range(0, len(others), _BATCH))
    squares = np.concatenate([_least_squares(query.columns, turned, batch) for batch in batches])
    return np.asarray(1 / (1 + squares / _HALF_SCORE_DISTANCE**2))


def _least_squares(
    columns: NDArray[np.float32], turned: NDArray[np.float32], others: Sequence[Fusion]
) -> NDArray[np.float64]:
    their_columns = np.array([other.columns for other in others], np.float64)
    their_patterns = np.array([other.patterns for other in others], np.float64)
    their_patterns = their_patterns.reshape(len(others), 2, 2, -1)
    # Either image may be the one that is altered, which keeps the score symmetric.
    either = ((0, 0), (0, 1), (1, 0))
    least = np.full(len(others), np.inf)
    for (soft, their_soft), (half, their_half) in product(either, either):
        squares = _squares(turned[soft, half], their_patterns[:, their_soft, their_half])
        squares += _squares(columns[soft, None], their_columns[:, their_soft])
        squares[0 if half or their_half else 1 :] *= _TURNED_PENALTY**2
        penalty = _SOFTENED_PENALTY**2 if soft or their_soft else 1
        least = np.minimum(least, squares.min(axis=0) * penalty)
    return least.clip(0)


def _squares(ours: NDArray[np.float32], theirs: NDArray[np.float64]) -> NDArray[np.float64]:
    """Squared Hellinger distances between two sets of rows."""
    rows = ours.astype(np.float64)
    lengths = np.vecdot(rows, rows)[:, None] + np.vecdot(theirs, theirs)
    return np.asarray(lengths / 2 - rows @ theirs.T)


def _blurred(grey: Grey, sigma: float) -> Grey:
    return np.asarray(cv2.GaussianBlur(grey, (0, 0), sigma), np.float32) if sigma else grey
