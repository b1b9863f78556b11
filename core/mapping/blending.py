"""From the patches' scales to every cell's, without smearing across the edges of regions."""

import numpy as np

from texture_scale.mapping.cells import pooled
from texture_scale.mapping.patches import LIKENESS_FLOOR, Patch
from texture_scale.types import Floats, Grey, Mask

# Chosen on generated mosaics and the album, so that edges stay sharp and regions even.
_SMOOTHING_CELLS = 1.5
# A patch's score for a cell is the log of its weight. It rises with the log of the patch's side,
# and falls with the logs of the side that was wanted and of the variance within the patch.
_SIDE_GAIN, _WANTED_COST, _VARIANCE_COST = 11.0, 6.0, 1.1
# It falls with the squared misfit of the cell's looks, and its squared distance in sides.
_MISFIT_COST, _DISTANCE_COST = 0.4, 2.0
# Beyond this many sides a patch has no say.
_REACH_SIDES = 2
# Below this, the exponential of a score would be denormal and slow.
_LEAST_SCORE = -60


def blend(looks: Grey, textured: Mask, patches: list[Patch], judged: Floats) -> Grey:
    """A weighted mean of the patches for each cell, and NaN for background.

    A patch counts where it is near and where the cell looks like it. One that straddles two
    regions looks like neither as much as their own patches do, so it counts for little.
    """
    rows, columns = (np.arange(0.5, n, dtype=np.float32) for n in textured.shape)
    most = np.full(textured.shape, -1e30, np.float32)
    weights, total = np.zeros_like(most), np.zeros_like(most)
    for patch, jnd in zip(patches, judged.tolist(), strict=True):
        down, across = rows - patch.top - patch.side / 2, columns - patch.left - patch.side / 2
        near = np.s_[_reach(down, patch), _reach(across, patch)]
        own = looks[patch.cells]
        variance = own.var(axis=(0, 1)) + LIKENESS_FLOOR
        misfit = np.square(looks[near] - own.mean(axis=(0, 1))) @ (1 / variance)
        distance = (down[near[0], None] ** 2 + across[near[1]] ** 2) / patch.wanted**2
        # Large patches are better judges, and shrunken ones worse, but purity comes first.
        merit = _SIDE_GAIN * np.log(patch.side) - _WANTED_COST * np.log(patch.wanted)
        merit -= _VARIANCE_COST * np.log(variance).sum()
        score = np.float32(merit) - _MISFIT_COST * misfit - _DISTANCE_COST * distance
        # Sums are kept relative to the best score so far, so that none can underflow.
        best = np.maximum(most[near], score)
        fade, weight = np.exp(np.maximum([most[near] - best, score - best], _LEAST_SCORE))
        weights[near] = weights[near] * fade + weight
        total[near] = total[near] * fade + weight * jnd
        most[near] = best
    covered = textured & (weights > 0)
    blended = pooled(total / weights.clip(1e-9), covered, _SMOOTHING_CELLS)
    return np.where(covered, blended, np.float32(np.nan))


def _reach(offsets: Grey, patch: Patch) -> slice:
    """The cells along an axis that the patch can affect."""
    reach = _REACH_SIDES * patch.wanted
    return slice(*np.searchsorted(offsets, (-reach, reach)))
