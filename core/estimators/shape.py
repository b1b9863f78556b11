"""What `robust` measures: at each scale, how much structure there is, of what kind, and how
it varies from window to window.

The small constants under logs and roots are floors. They keep flat or exactly periodic
artwork, where a variance vanishes, close to what a photograph of it would give.
"""

from functools import cache

import numpy as np

from texture_scale.estimators.pyramid import SIDES, Derivatives, pyramid
from texture_scale.image.frame import resample
from texture_scale.image.lighting import standardised
from texture_scale.types import Floats, Grey

# Standard deviations of the Gaussian windows, in a level's own pixels.
_WINDOWS = np.array([1.5, 3, 6])

TYPICAL_LEVELS = 6
LEVEL_STATISTICS = 38
FEATURE_COUNT = TYPICAL_LEVELS + len(SIDES) * LEVEL_STATISTICS


@cache
def _cosines(side: int) -> tuple[Grey, Grey]:
    """The low frequencies of the DCT, and each window's squared gain at them."""
    frequency = np.pi * np.arange(max(20, side // 3)) / side
    basis = np.cos(np.outer(frequency, np.arange(side) + 0.5)) * np.sqrt(2) / side
    basis[0] /= np.sqrt(2)
    gains = np.exp(-(np.outer(_WINDOWS, frequency) ** 2))
    # Gains this small change nothing, but would make the products denormal and slow.
    return basis.astype(np.float32), np.where(gains > 1e-9, gains, 0).astype(np.float32)


def _variance_by_window(*layers: Grey) -> tuple[Floats, float]:
    """How much the layers' window averages vary, for each window, and their squared mean."""
    basis, gains = _cosines(len(layers[0]))
    power = np.sum([(basis @ layer @ basis.T) ** 2 for layer in layers], axis=0)
    squared_mean, power[0, 0] = float(power[0, 0]), 0
    return (gains @ power * gains).sum(axis=1), squared_mean


def _curve(layer: Grey, floor: float) -> Floats:
    return np.log(_variance_by_window(layer)[0] + floor)


def _alignment(cos: Grey, sin: Grey) -> list[float]:
    """How directions vary between windows, agree within them, and agree over the image."""
    variances, overall = _variance_by_window(cos, sin)
    agreement = np.append(variances[:2], 0) + overall
    return [*np.log(variances + 1e-3), *np.sqrt(agreement + 1e-3)]


def _mean_product(a: Grey, b: Grey) -> float:
    return float(np.vdot(a, b)) / a.size


def _describe(level: Derivatives) -> tuple[list[float], list[float], Grey]:
    """One level's statistics, three measures of its energy, and its map of amplitude."""
    energy = level.energy()
    edges, lines = float(level.edge.mean()), float(level.line.mean())
    blobs, blob_size = _mean_product(level.blob, level.blob), float(np.abs(level.blob).mean())
    total = edges + blobs + lines + 1e-3
    amplitude = np.sqrt(energy + 0.02 * total)
    typical = float(amplitude.mean())
    # Dividing by the local energy leaves soft versions of the Basic Image Feature classes.
    weight = 1 / (energy + 0.1 * total)
    slope, blob = level.edge * weight, level.blob * np.sqrt(weight)
    cos, sin = (part * weight for part in level.direction())

    amount = [*np.log([edges + 5e-4, blobs + 5e-4, lines + 5e-4])]
    sparseness = [np.log(typical**2 / total), np.log((blob_size**2 + 1e-4) / (blobs + 1e-4))]
    kind = [edges / total, (blobs - lines) / total, np.hypot(float(blob.mean()), 0.01)]
    kind += [float(slope.mean()), _mean_product(slope, slope), _mean_product(level.line, weight)]
    kind += [_mean_product(blob, blob), _mean_product(cos, cos) + _mean_product(sin, sin)]
    patchiness = [*_curve(blob, 1e-4), *_curve(slope, 1e-4), *_curve(amplitude / typical, 1e-3)]
    crossings, square_grid = _variance_by_window(cos**2 - sin**2, 2 * cos * sin)
    direction = [*_alignment(cos, sin), *np.log(crossings + 1e-4), np.sqrt(square_grid + 1e-3)]
    energies = [edges + 1e-4, blobs + 1e-4, blob_size**2 + 1e-4]
    return amount + sparseness + kind + patchiness + direction, energies, amplitude


def _across_scales(amplitude: Grey, finer: Grey) -> list[float]:
    """Whether a level's structure lies where the finer detail does, as along sharp contours."""
    finer = resample(finer, len(amplitude), len(amplitude))
    share = amplitude / (amplitude + finer)
    overlap = _mean_product(amplitude, finer) / float(amplitude.mean() * finer.mean())
    return [float(share.mean()), np.log(float(share.std()) + 0.01), overlap, *_curve(share, 1e-4)]


def features(square: Grey) -> Floats:
    square = resample(square, SIDES[0], SIDES[0])
    rows, energies, amplitudes = zip(*map(_describe, pyramid(standardised(square))), strict=True)
    # Each level is paired with the one an octave finer, which the first two lack.
    across = [[0.0] * 6] * 2 + list(map(_across_scales, amplitudes[2:], amplitudes))
    weights = np.hstack([energies, np.square(energies)])
    typical = np.arange(len(rows)) @ weights / weights.sum(axis=0)
    return np.concatenate([typical, np.hstack([rows, across]).ravel()])
