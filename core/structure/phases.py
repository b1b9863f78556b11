"""The fraction of each phase in a segmented image, and how far chance can have moved it.

The variance of a mean over an area is the sum of the covariances of all its pairs of pixels.
Over a large area that is the variance of one pixel, times the integral range, over the area
(Matheron; Kanit and colleagues, 2003).
"""

import math
from dataclasses import dataclass

import numpy as np
import scipy.fft
import scipy.special

from texture_scale.image.tones import sample_of
from texture_scale.types import Floats, Grey, Mask

MOST_PHASES = 8
# Sums over blocks keep the sum of the covariances, so a grid of this side is enough.
_GRID = 96
# Covariances are summed out to these shares of the image's side. The least already takes in faint,
# wide variation, and at the most a third of all pairs of pixels are in the sum.
_REACHES = np.geomspace(0.09, 0.33, 12)
# The reach must be this many times the root of the integral range. Set on generated fields.
_REACH_PER_RANGE = 1.6
# How often neighbours differ, over chance: 0.06 in a real segmentation, 0.9 in a dim micrograph.
_GRAINY = 0.5


@dataclass(frozen=True)
class Phase:
    """`interval` is the 95% sampling interval of `fraction`."""

    label: float
    fraction: float
    interval: tuple[float, float]


def measure_phases(grey: Grey, valid: Mask | None = None) -> list[Phase]:
    """Every phase, or the brighter of two. There are none unless the image is segmented."""
    labels = _labels(grey, valid)
    if len(labels) < 2:
        return []
    inside = np.ones(grey.shape, bool) if valid is None else valid
    block = math.ceil(math.sqrt(grey.size) / _GRID)
    areas = _block_sums(inside, block)
    pairs = _products_by_distance(areas)
    phases = []
    for label in labels[1:] if len(labels) == 2 else labels:
        counts = _block_sums((grey == label) & inside, block)
        fraction = float(counts.sum() / areas.sum())
        products = _products_by_distance(counts - fraction * areas)
        interval = _interval(fraction, products, pairs, side=math.sqrt(areas.sum()) / block)
        phases.append(Phase(label, fraction, interval))
    return phases


def _labels(grey: Grey, valid: Mask | None) -> list[float]:
    """The image's few values, or none if it has many."""
    if len(np.unique(sample_of(grey, valid))) > MOST_PHASES:
        return []
    labels = np.unique(grey if valid is None else grey[valid])
    if len(labels) > MOST_PHASES or (len(labels) > 3 and _is_dim_photograph(grey, labels)):
        return []
    return [float(str(label)) for label in labels]


def _is_dim_photograph(grey: Grey, levels: Grey) -> bool:
    """Labels count from 0 or 1, and lie in patches. The few levels of a dim picture are grainy."""
    if levels[0] > 1 and (np.diff(levels) == 1).all():
        return True
    by_chance = 1 - sum(np.mean(grey == level) ** 2 for level in levels)
    return bool(np.mean(grey[1:] != grey[:-1]) > _GRAINY * by_chance)


def _block_sums(mask: Mask, block: int) -> Floats:
    rows, columns = (np.arange(0, n, block) for n in mask.shape)
    strips = np.array([mask[row : row + block].sum(axis=0, dtype=np.int32) for row in rows])
    return np.add.reduceat(strips, columns, axis=1).astype(float)


def _products_by_distance(values: Floats) -> Floats:
    """The sum of the products of all pairs of values, for each whole distance between them."""
    shape = [scipy.fft.next_fast_len(2 * n, real=True) for n in values.shape]
    products = scipy.fft.irfft2(np.abs(scipy.fft.rfft2(values, shape)) ** 2, shape)
    down, across = (np.fft.fftfreq(n, 1 / n) ** 2 for n in shape)
    distances = np.rint(np.sqrt(down[:, None] + across)).astype(int)
    return np.asarray(np.bincount(distances.ravel(), products.ravel()), float)


def _interval(fraction: float, products: Floats, pairs: Floats, side: float) -> tuple[float, float]:
    """The interval of a fraction, from the `products` of its residuals and their `pairs`."""
    distance = np.arange(len(pairs)) / (side * _REACHES[:, None])
    weights = np.clip(3 - 2.5 * distance, 0, 1)  # A soft edge, halfway down at the reach.
    variance = _variance(weights, products, pairs)
    # Among evenly spaced elements that sum swings about zero. Under a Gaussian it cannot.
    variance = np.maximum(variance, _variance(np.exp(-2 * distance**2), products, pairs) / 2)
    pixel_variance = fraction * (1 - fraction)
    enough = _REACH_PER_RANGE**2 * variance / pixel_variance <= _REACHES**2
    chosen = int(enough.argmax()) if enough.any() else -1
    # The variance is itself uncertain, as if it came from this many independent fields.
    freedom = pairs.sum() / (weights[chosen] ** 2 @ pairs) - 1
    spread = scipy.special.stdtrit(max(freedom, 1), 0.975) ** 2 * variance[chosen] / pixel_variance
    # Wilson's interval, which stays between 0 and 1 and leans the way that a rare phase errs.
    middle = (fraction + spread / 2) / (1 + spread)
    half = math.sqrt(max(0, spread * (pixel_variance + spread / 4))) / (1 + spread)
    return float(middle - half), float(middle + half)


def _variance(weights: Floats, products: Floats, pairs: Floats) -> Floats:
    """The variance of the mean, for each row of weights.

    Residuals are taken from the image's own mean, which lowers every covariance by the very
    variance that is sought. Counting only the pairs left out of the sum makes up for that.
    """
    return np.asarray(weights @ products / ((1 - weights) @ pairs))
