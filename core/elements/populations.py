"""Whether the elements come in one size or in two."""

import numpy as np
from scipy.ndimage import gaussian_filter1d

from texture_scale.elements.votes import Votes

_BINS_PER_OCTAVE = 12
_SMOOTHING_OCTAVES = 0.13
# Two populations have a valley between them that is this low beside the lower peak, and each has
# this share of the area, and enough elements.
_VALLEY = 0.3
_LEAST_SHARE = 0.1
_LEAST_COUNT = 4
_LEAST_RATIO = 1.6
# Objects too few for a population are strays if they are this much larger than a crowd of others.
_STRAY_RATIO = 3
_CROWD = 20


def split_populations(votes: Votes) -> list[Votes]:
    """One group or two, the finer first. A stray object far larger than the rest is dropped."""
    bins = (np.log2(votes.size_px) * _BINS_PER_OCTAVE).astype(int)
    mass = np.bincount(bins, votes.mass) / votes.mass.sum()
    density = gaussian_filter1d(mass, _SMOOTHING_OCTAVES * _BINS_PER_OCTAVE, mode="constant")
    lower_peak = np.minimum(
        np.maximum.accumulate(density), np.maximum.accumulate(density[::-1])[::-1]
    )
    below = mass.cumsum()
    depth = np.where(
        np.minimum(below, 1 - below) >= _LEAST_SHARE, density / (lower_peak + 1e-12), 1
    )
    if depth.min() > _VALLEY:
        return [votes]
    fine, coarse = votes.where(bins <= depth.argmin()), votes.where(bins > depth.argmin())
    ratio = coarse.median_px / fine.median_px
    if min(fine.count, coarse.count) >= _LEAST_COUNT and ratio >= _LEAST_RATIO:
        return [fine, coarse]
    if ratio > _STRAY_RATIO and fine.count > _CROWD:
        return split_populations(fine)
    return [votes]
