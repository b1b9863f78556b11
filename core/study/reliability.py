"""How well observers agree with themselves and each other, and who stands out."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from texture_scale.types import Floats

# A correlation over fewer images than this says nothing.
MIN_SHARED = 5
# The thesis dropped an observer at 0.54 where the rest reached 0.74 to 0.89.
_GAP = 0.3
# These two were chosen on simulated observers, to flag under 1% of careful ones.
_STANDARD_ERRORS, _SCATTER = 2.5, 1.5
# Guesses correlate this many standard errors above zero about once in 700 tries.
_BEYOND_CHANCE = 3.0


@dataclass(frozen=True)
class Agreement:
    """A correlation, the number of images behind it, and the log2 scatter it leaves."""

    r: float
    images: int
    scatter: float

    @property
    def is_beyond_chance(self) -> bool:
        return _fisher(self.r) * math.sqrt(self.images - 3) > _BEYOND_CHANCE


def correlation(a: ArrayLike, b: ArrayLike) -> float | None:
    """Pearson's r where neither is NaN: None for too few values, 0 where one never varies."""
    both = np.array([a, b], float)
    both = both[:, ~np.isnan(both).any(axis=0)]
    if both.shape[1] < MIN_SHARED:
        return None
    return float(np.corrcoef(both)[0, 1]) if np.ptp(both, axis=1).min() > 1e-9 else 0.0


def mean_correlation(rows: Floats) -> float | None:
    """The mean `correlation` over every pair of rows that has one."""
    known = (~np.isnan(rows)).astype(float)
    values = np.nan_to_num(rows - np.nanmean(rows, axis=1, keepdims=True))
    shared, sums = known @ known.T, values @ known.T
    pairs = np.triu(shared >= MIN_SHARED, 1)
    if not pairs.any():
        return None
    shared = shared.clip(1)
    spread = (values**2 @ known.T - sums**2 / shared).clip(0)
    varies = np.minimum(spread, spread.T) > 1e-9
    together = values @ values.T - sums * sums.T / shared
    r = np.divide(together, np.sqrt(spread * spread.T), np.zeros_like(shared), where=varies)
    return float(r[pairs].mean())


def agreement(a: Floats, b: Floats) -> Agreement | None:
    r = correlation(a, b)
    if r is None:
        return None
    shared = a[~np.isnan(a + b)]
    return Agreement(r, len(shared), float(shared.std() * math.sqrt(1 - r**2)))


def laggards(agreements: Mapping[int, Agreement | None]) -> list[int]:
    """Those far below the better observers, and by more than their few images could explain.

    The bar is relative because a folder of near-identical images lowers everyone's correlation.
    """
    known = {who: found for who, found in agreements.items() if found}
    if len(known) < 2:
        return []
    # The upper quartile stays a good observer's figure even if half the group is guessing.
    good = float(np.quantile([found.r for found in known.values()], 0.75))
    usual_scatter = np.median([found.scatter for found in known.values()])
    return [
        who
        for who, found in known.items()
        if found.r < good - _GAP
        and (_fisher(good) - _fisher(found.r)) * math.sqrt(found.images - 3) > _STANDARD_ERRORS
        # A careful observer with a narrow range correlates less too, but alignment mends that.
        and (found.r < good / 2 or found.scatter > _SCATTER * usual_scatter)
    ]


def _fisher(r: float) -> float:
    return math.atanh(min(max(r, -0.999), 0.999))
