"""The scale spectrum: how much contrast an image has at each length.

Each band is a difference of Gaussians, which is close to a scale-normalised Laplacian. Its length
is the period of the sine wave that it answers most.
"""

import math
from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np

from texture_scale.image.lighting import flattened
from texture_scale.image.tones import grey_levels
from texture_scale.image.views import reduced, reduction, tiles
from texture_scale.types import Floats, Grey

_PER_OCTAVE = 3
_SIGMAS = 2 ** (np.arange(-4, 42) / _PER_OCTAVE)
_LENGTHS = math.pi * np.sqrt(2 * _SIGMAS[1:] * _SIGMAS[:-1])
# Not a half: a grid in step with exactly periodic artwork would always sample the same phases.
_SHRINK = 0.55
# The fourth power of `_typical_root` for a normal variable of unit variance.
_NORMAL_ENERGY = 0.6
_CORNER = np.array([1, -2, 1], np.float32) / math.sqrt(6)


@dataclass(frozen=True, eq=False)
class Bands:
    """`energy` at each of `lengths_px`, less the pixel `noise` that each band held."""

    lengths_px: Floats
    energy: Floats
    noise: Floats


def scale_spectrum(grey: Grey) -> Bands:
    """Bands a third of an octave apart, from 2 px to the image's short side.

    In a large image the fine bands come from tiles at full resolution and the coarse ones from
    a reduced copy of the whole.
    """
    count = int(np.searchsorted(_LENGTHS, min(grey.shape)))
    factor = reduction(grey)
    levels = grey_levels(grey)
    shared = count - 1 if factor == 1 else int(np.searchsorted(_SIGMAS, 0.9 * factor))
    parts = [flattened(part, levels) for part in ([grey] if factor == 1 else tiles(grey, 160, 16))]
    noise = _noise_variance(parts) * _white_energy()[:count]
    energy = np.mean([_band_roots(part, 1, noise[: shared + 1]) for part in parts], axis=0) ** 4
    if factor > 1:
        whole = flattened(reduced(grey, factor), levels)
        coarse = np.array(_band_roots(whole, factor, noise[shared:], shared)) ** 4
        # Tiles are only a sample, and a step where the two meet would pass for a level.
        join = np.clip(coarse[0] / (energy[-1] + 1e-30), 0.25, 4)
        energy = np.append(join * energy[:-1], coarse)
    return Bands(_LENGTHS[:count], energy + 1e-30, noise * _NORMAL_ENERGY)


def sharpened(bands: Bands) -> Bands:
    """Undo part of the bands' overlap (Richardson–Lucy), so that a shoulder becomes a peak."""
    ratio = (bands.lengths_px[:, None] / bands.lengths_px) ** 2
    # Nearly a sine wave's response, with the skirts that edges and random placement add.
    response = (ratio * np.exp(1 - ratio)) ** 1.6 + 0.3 * (4 * ratio / (1 + ratio) ** 2) ** 1.25
    response /= response.sum(axis=0).max()
    energy = bands.energy
    for _ in range(16):
        energy = energy * ((bands.energy / (response @ energy)) @ response) / response.sum(axis=0)
    return Bands(bands.lengths_px, energy, bands.noise)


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


def _typical_root(response: Grey) -> float:
    """The mean square root of a magnitude.

    A mean square would be ruled by the few pixels on edges and thin walls, and so measure their
    width. This favours the band that answers everywhere: the one that fits the elements.
    """
    magnitude = np.abs(response)
    magnitude += 0.1 * cv2.mean(magnitude)[0]
    return float(cv2.mean(cv2.sqrt(magnitude, magnitude))[0])


def _band_roots(grid: Grey, step_px: float, noises: Floats, first: int = 0) -> list[float]:
    """The typical root of each band from `first` on, given the variance of the noise in each."""
    # Averaging blocks has already blurred a reduced copy.
    grid = _filtered(grid, _taps(math.sqrt(_SIGMAS[first] ** 2 - (step_px**2 - 1) / 12) / step_px))
    roots: list[float] = []
    for band, noise in enumerate(noises.tolist(), first):
        if _SIGMAS[band] > 1.9 * step_px and min(grid.shape) > 24:
            grid = np.asarray(cv2.resize(grid, None, fx=_SHRINK, fy=_SHRINK))
            step_px /= _SHRINK
        extra = math.sqrt(_SIGMAS[band + 1] ** 2 - _SIGMAS[band] ** 2) / step_px
        finer, grid = grid, _filtered(grid, _taps(extra))
        response = finer - grid
        if noise > (0.02 * roots[-1] ** 4 if roots else 0) + 1e-30:
            response = _denoised(response, noise, _LENGTHS[band] / step_px)
        roots.append(_typical_root(response))
    return roots


def _denoised(response: Grey, noise: float, length: float) -> Grey:
    """Remove the noise's variance place by place, so that gaps between elements count as empty."""
    block = min(max(4, round(1.7 * length)), *response.shape)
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


def _noise_variance(parts: list[Grey]) -> float:
    """The variance of pixel noise.

    Fine texture reaches the highest frequencies too, but unlike noise it is weaker there than in
    the finest band as a whole, and is then spared.
    """
    corner = np.mean([_typical_root(pixel_noise(part)) for part in parts]) ** 4
    ceiling = (
        np.mean([_band_roots(part, 1, np.zeros(1)) for part in parts]) ** 4 / _white_energy()[0]
    )
    whiteness = min(1, corner / (0.9 * ceiling + 1e-30))
    return float(min(corner, ceiling) * whiteness**2 / _NORMAL_ENERGY)
