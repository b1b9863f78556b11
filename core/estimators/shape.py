"""At each of eight scales: how much structure there is, of what kind, and how patchy it is.

Everything here works on a stack of images, so that a map can measure many patches at once.
"""

import math
from functools import cache

import numpy as np

from texture_scale.estimators.pyramid import SIDES, Derivatives, each, pyramid
from texture_scale.image.frame import resample
from texture_scale.image.lighting import standardised
from texture_scale.types import Floats, Grey

TYPICAL_LEVELS = 6
# What `_describe` lists for a level, and what `_across_scales` adds.
_WITHIN_LEVEL, _ACROSS_LEVELS = 32, 6
LEVEL_STATISTICS = _WITHIN_LEVEL + _ACROSS_LEVELS
FEATURE_COUNT = TYPICAL_LEVELS + len(SIDES) * LEVEL_STATISTICS

# The constants were chosen by cross-validation on the album. Model files rely on them.

# Standard deviations of the Gaussian blurs that patchiness is judged at, in a level's own pixels.
_BLURS = np.array([1.5, 3, 6])
_LEAST_TERMS = 20
# Floors under logs, roots and ratios. They keep flat or exactly periodic artwork, where a variance
# vanishes, close to what a photograph of it would give. Energies are in image variances.
LEAST_ENERGY, LEAST_AMOUNT, _LEAST_TOTAL = 1e-4, 5e-4, 1e-3
_LEAST_VARIANCE, _LEAST_BROAD_VARIANCE, _LEAST_DEVIATION = 1e-4, 1e-3, 0.01
# Shares of a level's mean energy that are added at each pixel, so that flat places stay quiet.
_AMPLITUDE_PEDESTAL, _CLASS_PEDESTAL = 0.02, 0.1


@cache
def _cosines(side: int, view_side: int) -> tuple[Grey, Grey]:
    """The low frequencies of the DCT, and each blur's squared gain at them."""
    terms = math.ceil(max(_LEAST_TERMS, view_side // 3) * side / view_side)
    frequency = np.pi * np.arange(terms) / side
    basis = np.cos(np.outer(frequency, np.arange(side) + 0.5)) * np.sqrt(2) / side
    basis[0] /= np.sqrt(2)
    gains = np.exp(-(np.outer(_BLURS, frequency) ** 2))
    # Gains this small change nothing, but would make the products denormal and slow.
    return basis.astype(np.float32), np.where(gains > 1e-9, gains, 0).astype(np.float32)


def _blurred_variances(view_side: int, *layers: Grey) -> tuple[Grey, Grey]:
    """The layers' summed variance after each blur, (blurs, images), and their squared mean."""
    basis, gains = _cosines(layers[0].shape[-1], view_side)
    power = np.sum([(basis @ layer @ basis.T) ** 2 for layer in layers], axis=0)
    squared_mean = power[:, 0, 0].copy()
    power[:, 0, 0] = 0
    return (gains @ power * gains).sum(axis=-1).T, squared_mean


def _patchiness(view_side: int, layer: Grey, floor: float = _LEAST_VARIANCE) -> Grey:
    return np.asarray(np.log(_blurred_variances(view_side, layer)[0] + floor))


def _direction(view_side: int, cos: Grey, sin: Grey) -> list[Grey]:
    """How directions vary from place to place and agree, then the same for crossings."""
    variances, overall = _blurred_variances(view_side, cos, sin)
    agreement = np.array([variances[0] + overall, variances[1] + overall, overall])
    crossings, square_grid = _blurred_variances(view_side, cos**2 - sin**2, 2 * cos * sin)
    return [
        *np.log(variances + _LEAST_BROAD_VARIANCE),
        *np.sqrt(agreement + _LEAST_BROAD_VARIANCE),
        *np.log(crossings + _LEAST_VARIANCE),
        np.sqrt(square_grid + _LEAST_BROAD_VARIANCE),
    ]


def _mean(layer: Grey, times: Grey | None = None) -> Grey:
    """For each image, the mean of a layer or of its product with another."""
    rows = layer.reshape(len(layer), -1)
    other = _ones(rows.shape[1]) if times is None else times.reshape(rows.shape)
    return np.asarray(np.vecdot(rows, other) / rows.shape[1])


@cache
def _ones(count: int) -> Grey:
    return np.ones(count, np.float32)


def _describe(level: Derivatives, view_side: int) -> tuple[list[Grey], Floats, Grey]:
    """One level's statistics, three measures of its energy, and its map of amplitude."""
    energy = level.energy()
    edges, lines = _mean(level.edge), _mean(level.line)
    blobs, blob_size = _mean(level.blob, level.blob), _mean(np.abs(level.blob))
    total: Grey = np.add(edges + blobs + lines, _LEAST_TOTAL)
    amplitude = np.sqrt(energy + _AMPLITUDE_PEDESTAL * total[:, None, None])
    typical = _mean(amplitude)
    # Dividing by the local energy leaves soft versions of the Basic Image Feature classes.
    weight: Grey = np.reciprocal(energy + _CLASS_PEDESTAL * total[:, None, None])
    slope, blob = level.edge * weight, level.blob * np.sqrt(weight)
    cos, sin = (part * weight for part in level.direction())

    energies = np.array([edges, blobs, blob_size**2], float) + LEAST_ENERGY
    amount = [*np.log(np.array([edges, blobs, lines]) + LEAST_AMOUNT)]
    sparseness = [np.log(typical**2 / total), np.log(energies[2] / energies[1])]
    kind = [edges / total, (blobs - lines) / total, np.hypot(_mean(blob), _LEAST_DEVIATION)]
    kind += [_mean(slope), _mean(slope, slope), _mean(level.line, weight)]
    kind += [_mean(blob, blob), np.add(_mean(cos, cos), _mean(sin, sin))]
    relative: Grey = np.divide(amplitude, typical[:, None, None])
    patchiness = [
        *_patchiness(view_side, blob),
        *_patchiness(view_side, slope),
        *_patchiness(view_side, relative, _LEAST_BROAD_VARIANCE),
    ]
    direction = _direction(view_side, cos, sin)
    return amount + sparseness + kind + patchiness + direction, energies, amplitude


def _across_scales(amplitude: Grey, finer: Grey, view_side: int) -> list[Grey]:
    """Whether a level's structure lies where the finer detail does, as along sharp contours."""
    finer = each(lambda layer: resample(layer, *amplitude.shape[1:]), finer)
    share = amplitude / (amplitude + finer)
    overlap = _mean(amplitude, finer) / (_mean(amplitude) * _mean(finer))
    scatter = np.log(share.std(axis=(1, 2)) + _LEAST_DEVIATION)
    return [_mean(share), scatter, overlap, *_patchiness(view_side, share)]


def typical_levels(energies: Floats) -> Floats:
    """From (levels, 3, images) to mean levels, weighted by each energy and by its square."""
    weights = np.hstack([energies, energies**2])
    return np.asarray(np.tensordot(np.arange(len(weights)), weights, 1) / weights.sum(axis=0))


def of_parts(parts: Grey) -> Floats:
    """(images, features) of standardised squares cut from views `SIDES[0]` pixels wide."""
    sides = tuple(round(side * parts.shape[-1] / SIDES[0]) for side in SIDES)
    rows, energies, amplitudes = zip(*map(_describe, pyramid(parts, sides), SIDES), strict=True)
    # Each level is paired with the one an octave finer, which the first two lack.
    across = [*np.zeros((2, _ACROSS_LEVELS, len(parts)))]
    across += map(_across_scales, amplitudes[2:], amplitudes, SIDES[2:])
    levels = np.hstack([rows, across]).reshape(-1, len(parts))
    return np.vstack([typical_levels(np.array(energies)), levels]).T


def features(square: Grey) -> Floats:
    return np.asarray(of_parts(standardised(resample(square, SIDES[0], SIDES[0]))[None])[0])
