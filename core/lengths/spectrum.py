"""The scale spectrum: how much contrast an image has at each length.

Each band is a difference of Gaussians, which is close to a scale-normalised Laplacian. Its length
is the period of the sine wave that it answers most.
"""

import math
from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np

from texture_scale.image.views import reduced, reduction
from texture_scale.lengths.patch import Patch
from texture_scale.types import Floats, Grey, Mask

PER_OCTAVE = 3
_SIGMAS = 2 ** (np.arange(-4, 42) / PER_OCTAVE)
_LENGTHS = math.pi * np.sqrt(2 * _SIGMAS[1:] * _SIGMAS[:-1])
# Not a half: a grid in step with exactly periodic artwork would always sample the same phases.
_SHRINK = 0.55
# The fourth power of `_typical_root` for a normal variable of unit variance.
_NORMAL_ENERGY = 0.6
_CORNER = np.array([1, -2, 1], np.float32) / math.sqrt(6)
# Keeps a band that is exactly empty, as in artwork, out of logarithms and divisors.
_TINY = 1e-30
_LEAST_WEIGHT = np.float32(1e-3)
# Above a square of this side, fine bands come from tiles that cover this share of the image.
# On the album that moves the feature length by 1% (median), at less than half of the cost.
_WHOLE_PX, _TILED_SHARE = 450, 0.25
_TILE_PX, _FEWEST_TILES, _MOST_TILES = 160, 4, 16
# Blurs, in a grid's own pixels, at which it no longer aliases: as it is, and once shrunk.
_SHARP_SIGMA, _SHRINK_SIGMA = 0.9, 1.9
_SMALLEST_GRID = 24

# These were chosen on the generated families and the album.
_SHARPENING_STEPS = 16
_LARGEST_STEP = 4
_ROOT_FLOOR = 0.1  # Of the mean magnitude: stops empty ground from ruling the root.
_NEGLIGIBLE_NOISE = 0.02  # Of the last band's energy.
_NOISE_BLOCK = 1.7  # The side, in band lengths, over which local energy is measured.
_WHITE_ENOUGH = 0.9


@dataclass(frozen=True, eq=False)
class Bands:
    """`energy` at each of `lengths_px`, less the pixel `noise` that each band held."""

    lengths_px: Floats
    energy: Floats
    noise: Floats


def scale_spectrum(grey: Grey, valid: Mask | None = None) -> Bands:
    """Bands a third of an octave apart, from 2 px to the image's short side.

    In a large image the fine bands come from tiles at full resolution and the coarse ones from
    a reduced copy of the whole.
    """
    count = int(np.searchsorted(_LENGTHS, min(grey.shape)))
    large = grey.size > _WHOLE_PX**2 and min(grey.shape) >= _TILE_PX
    whole, factor = Patch.of(grey, valid), max(reduction(grey), 2 if large else 1)
    tiles = min(max(_FEWEST_TILES, round(_TILED_SHARE * grey.size / _TILE_PX**2)), _MOST_TILES)
    shared = count - 1 if factor == 1 else int(np.searchsorted(_SIGMAS, _SHARP_SIGMA * factor))
    parts = [part.flat() for part in ([whole] if factor == 1 else whole.tiles(_TILE_PX, tiles))]
    noise = _noise_variance(parts) * _white_energy()[:count]
    energy = _pooled(parts, [_band_roots(part, 1, noise[: shared + 1]) for part in parts])
    if factor > 1:
        small = whole.reduced(factor).flat()
        coarse = np.array(_band_roots(small, factor, noise[shared:], shared)) ** 4
        # Tiles are only a sample, and a step where the two meet would pass for a level.
        # What is left of noise says nothing about that step.
        floor = noise[shared] * _NORMAL_ENERGY + _TINY
        join = np.clip((coarse[0] + floor) / (energy[-1] + floor), 1 / _LARGEST_STEP, _LARGEST_STEP)
        energy = np.append(join * energy[:-1], coarse)
    return Bands(_LENGTHS[:count], energy + _TINY, noise * _NORMAL_ENERGY)


def sharpened(bands: Bands) -> Bands:
    """Undo part of the bands' overlap (Richardson–Lucy), so that a shoulder becomes a peak."""
    response, energy = band_overlap(len(bands.energy)), bands.energy
    for _ in range(_SHARPENING_STEPS):
        energy = energy * ((bands.energy / (response @ energy)) @ response) / response.sum(axis=0)
    return Bands(bands.lengths_px, energy, bands.noise)


@cache
def band_overlap(count: int) -> Floats:
    """How much each of `count` bands (rows) answers structure of each length (columns)."""
    ratio = (_LENGTHS[:count, None] / _LENGTHS[:count]) ** 2
    # Nearly a sine wave's response, with the skirts that edges and random placement add. The
    # powers and the weight were fitted to the spectra of the generated families.
    with np.errstate(under="ignore"):
        wave = (ratio * np.exp(1 - ratio)) ** 1.6
    response = wave + 0.3 * (4 * ratio / (1 + ratio) ** 2) ** 1.25
    return np.asarray(response / response.sum(axis=0).max())


def pixel_noise(grid: Grey) -> Grey:
    """The highest diagonal frequencies, scaled so that white noise keeps its variance."""
    return _filtered(grid, _CORNER)


@cache
def _taps(sigma: float) -> Grey:
    """A Gaussian built from its gain, because a sampled one is too narrow below one pixel."""
    reach = max(4, math.ceil(3.5 * sigma))
    gain = np.exp(-2 * (math.pi * sigma * np.fft.rfftfreq(64)) ** 2)
    taps = np.roll(np.fft.irfft(gain), reach)[: 2 * reach + 1]
    return np.asarray(taps / taps.sum(), np.float32)


def _filtered(grid: Grey, taps: Grey) -> Grey:
    return np.asarray(cv2.sepFilter2D(grid, -1, taps, taps, borderType=cv2.BORDER_REFLECT))


def _typical_root(response: Grey, valid: Mask | None) -> float:
    """The mean square root of a magnitude.

    A mean square would be ruled by the few pixels on edges and thin walls, and so measure their
    width. This favours the band that answers everywhere: the one that fits the elements.
    """
    magnitude, where = np.abs(response), None if valid is None else valid.view(np.uint8)
    magnitude += _ROOT_FLOOR * cv2.mean(magnitude, where)[0]
    return float(cv2.mean(cv2.sqrt(magnitude, magnitude), where)[0])


def _pooled(parts: list[Patch], roots: list[list[float]]) -> Floats:
    """The energy of each band, from its typical root in each part."""
    return np.asarray(np.average(roots, axis=0, weights=[part.area for part in parts]) ** 4)


def _band_roots(part: Patch, step_px: float, noises: Floats, first: int = 0) -> list[float]:
    """The typical root of each band from `first` on, given the variance of the noise in each."""
    # With a mask, its weights are blurred too, and each blur is a mean of valid pixels alone.
    layers = [part.grey] if part.valid is None else [part.grey, part.valid.astype(np.float32)]
    coverage, valid = layers[-1], part.valid
    # Averaging blocks has already blurred a reduced copy.
    taps = _taps(math.sqrt(_SIGMAS[first] ** 2 - (step_px**2 - 1) / 12) / step_px)
    layers = [_filtered(layer, taps) for layer in layers]
    roots: list[float] = []
    for band, noise in enumerate(noises.tolist(), first):
        if _SIGMAS[band] > _SHRINK_SIGMA * step_px and min(layers[0].shape) > _SMALLEST_GRID:
            layers, step_px = [_shrunk(layer) for layer in layers], step_px / _SHRINK
            if valid is not None:
                coverage = _shrunk(coverage)
                valid = coverage > coverage.max() / 2
        taps = _taps(math.sqrt(_SIGMAS[band + 1] ** 2 - _SIGMAS[band] ** 2) / step_px)
        finer, layers = layers, [_filtered(layer, taps) for layer in layers]
        response = _weighted(*finer) - _weighted(*layers)
        if noise > (_NEGLIGIBLE_NOISE * roots[-1] ** 4 if roots else 0) + _TINY:
            response = _denoised(response, noise, _LENGTHS[band] / step_px)
        roots.append(_typical_root(response, valid))
    return roots


def _shrunk(grid: Grey) -> Grey:
    return np.asarray(cv2.resize(grid, None, fx=_SHRINK, fy=_SHRINK))


def _weighted(total: Grey, weight: Grey | None = None) -> Grey:
    return total if weight is None else np.asarray(total / np.maximum(weight, _LEAST_WEIGHT))


def _denoised(response: Grey, noise: float, length: float) -> Grey:
    """Remove the noise's variance place by place, so that gaps between elements count as empty."""
    block = min(max(4, round(_NOISE_BLOCK * length)), *response.shape)
    local = np.maximum(reduced(response * response, block), 1.0001 * noise)
    response *= cv2.resize(np.sqrt(1 - noise / local), response.shape[::-1])
    return response


@cache
def _white_energy() -> Floats:
    """The variance that white noise of unit variance leaves in each band."""

    def overlap(variance: Floats) -> Floats:
        spread = math.pi * np.sqrt(variance / 2)
        return np.array([math.pi / 4 * (math.erf(s) / s) ** 2 for s in spread])

    fine, coarse = _SIGMAS[:-1] ** 2, _SIGMAS[1:] ** 2
    return overlap(2 * fine) + overlap(2 * coarse) - 2 * overlap(fine + coarse)


def _noise_variance(parts: list[Patch]) -> float:
    """The variance of pixel noise.

    Fine texture reaches the highest frequencies too, but unlike noise it is weaker there than in
    the finest band as a whole, and is then spared.
    """
    [corner] = _pooled(parts, [[_typical_root(pixel_noise(p.grey), p.valid)] for p in parts])
    [finest] = _pooled(parts, [_band_roots(part, 1, np.zeros(1)) for part in parts])
    ceiling = finest / _white_energy()[0]
    whiteness = min(1, corner / (_WHITE_ENOUGH * ceiling + _TINY))
    return float(min(corner, ceiling) * whiteness**2 / _NORMAL_ENERGY)
