"""From the patches' scales to every cell's, without smearing across the edges of regions."""

import numpy as np

from texture_scale.mapping.cells import pooled
from texture_scale.mapping.patches import LIKENESS_FLOOR, Patch
from texture_scale.types import Grey, Mask

_SMOOTHING_CELLS = 1.5


def blend(looks: Grey, textured: Mask, patches: list[Patch], judged: list[float]) -> Grey:
    """A weighted mean of the patches for each cell, and NaN for background.

    A patch counts where it is near and where the cell looks like it. One that straddles two
    regions looks like neither as much as their own patches do, so it counts for little.
    """
    rows, columns = (np.arange(0.5, n, dtype=np.float32) for n in textured.shape)
    most = np.full(textured.shape, -1e30, np.float32)
    weights, total = np.zeros_like(most), np.zeros_like(most)
    for patch, jnd in zip(patches, judged, strict=True):
        down, across = rows - patch.top - patch.side / 2, columns - patch.left - patch.side / 2
        near = np.s_[_reach(down), _reach(across)]
        own = looks[patch.cells]
        variance = own.var(axis=(0, 1)) + LIKENESS_FLOOR
        misfit = np.square(looks[near] - own.mean(axis=(0, 1))) @ (1 / variance)
        distance = (down[near[0], None] ** 2 + across[near[1]] ** 2) / patch.wanted**2
        # Large patches are better judges, and shrunken ones worse, but purity comes first.
        merit = 6.5 * np.log(patch.side) - 4 * np.log(patch.wanted) - 0.75 * np.log(variance).sum()
        score = np.float32(merit) - misfit / 4 - 2 * distance
        # Sums are kept relative to the best score so far, so that none can underflow.
        best = np.maximum(most[near], score)
        fade, weight = np.exp(np.maximum([most[near] - best, score - best], -60))
        weights[near] = weights[near] * fade + weight
        total[near] = total[near] * fade + weight * jnd
        most[near] = best
    covered = textured & (weights > 0)
    blended = pooled(total / weights.clip(1e-9), covered, _SMOOTHING_CELLS)
    return np.where(covered, blended, np.float32(np.nan))


def _reach(offsets: Grey) -> slice:
    """The cells that a patch can affect. Patches of the longest image are closer than this."""
    return slice(*np.searchsorted(offsets, (-160, 160)))
