"""The shading of a stitched image, whose every tile darkens towards its edges.

It repeats, but unlike a real pattern it is one smooth dome to a tile, with a crease at each seam,
and the texture under it does not repeat along with it. The thresholds were set on generated
stitches, against the album, the materials, and generated checks and tartans.
"""

from dataclasses import dataclass

import cv2
import numpy as np

from texture_scale.image.caution import Caution
from texture_scale.specimen.plains import Plains
from texture_scale.types import Floats, Grey

SHADING_REMOVED = Caution(
    "tile_shading",
    "The image seems to be stitched from tiles that darken towards their edges, so that shading "
    "was removed. Apply a flat-field correction before stitching. If the pattern is real, set "
    "specimen to all.",
)
_FEWEST_TILES, _MOST_TILES = 1.8, 16.5
_SMALLEST_TILE_PX, _SMALLEST_TILE_CELLS = 60, 8
# The tiles' frequency must have this many times the median power of the six on either side.
_PROMINENCE, _NEIGHBOURS = 8, 6
# Steps to a frequency, and to a tile, in the search for the seams.
_PADDING, _PHASES = 8, 48
# How much the two directions may differ, in period and in depth.
_OBLONG, _LOPSIDED = 2.1, 5
# The domes must have this many times the variance of any other broad change in lightness.
_CLEARNESS = 2
# The slope at a seam over the dome's depth. A parabola has 4, and a wave none.
_CREASE = 1.5
# With fewer tiles chance gives domes too, though seldom ones that end where the image does.
_FEW_TILES, _NEAR_SEAM = 3.6, 0.35
# The least share of the shading that the lines' medians must show.
_IN_MEDIANS = 0.25
# What else may repeat with the tiles, as shares of the shading's variance and of the texture's.
_MISSHAPEN, _REPEATING = 0.025, 0.2
# The texture's variance over the shading's: below this it is artwork, and above it unharmed.
_FAINTEST, _STRONGEST = 0.003, 50


@dataclass(frozen=True)
class _Domes:
    """The shading along one axis. `period` is in cells, and `curve` has a value for each."""

    period: float
    curve: Floats
    depth: float


def tile_shading(plains: Plains) -> tuple[Floats, Floats] | None:
    """The shading down and across the cells of a picture, if it is stitched."""
    shortest = max(_SMALLEST_TILE_CELLS, _SMALLEST_TILE_PX // plains.cell_px)
    rows, columns = (plains.cells.mean(axis=axis).astype(float) for axis in (1, 0))
    tall = _period(rows, shortest)
    wide = tall and _period(columns, shortest)
    if not tall or not wide or not 1 / _OBLONG < tall / wide < _OBLONG:
        return None
    down = _domes(rows, tall)
    across = down and _domes(columns, wide)
    if not down or not across or not 1 / _LOPSIDED < down.depth / across.depth < _LOPSIDED:
        return None
    if not (_shades_most(plains.cells, down) and _shades_most(plains.cells.T, across)):
        return None
    y, x = round(down.period), round(across.period)
    rest = plains.cells - np.add.outer(down.curve, across.curve)
    rest -= cv2.blur(rest, (x, y))
    shading = down.curve.var() + across.curve.var()
    # A fine weave repeats at some lag or other, whatever the tiles do.
    broad = cv2.blur(rest, (x // 5, y // 5))
    repeating = (np.mean(broad[y:] * broad[:-y]) + np.mean(broad[:, x:] * broad[:, :-x])) / 2
    if repeating > _MISSHAPEN * shading + _REPEATING * broad.var():
        return None
    return (down.curve, across.curve) if _FAINTEST < rest.var() / shading < _STRONGEST else None


def without_shading(grey: Grey, curves: tuple[Floats, Floats]) -> Grey:
    down, across = (
        np.interp((np.arange(side) + 0.5) / (side // len(curve)) - 0.5, range(len(curve)), curve)
        for side, curve in zip(grey.shape, curves, strict=True)
    )
    shading = np.add.outer(down.astype(np.float32), across.astype(np.float32))
    level = grey.mean()
    # Shading multiplies the light, but data without a true zero can only have it subtracted.
    if grey.min() < 0 or level < 2 * np.abs(shading).max():
        return np.asarray(grey - shading)
    return np.asarray(grey / (1 + shading / level))


def _shades_most(cells: Grey, domes: _Domes) -> bool:
    """Shading shows in each line's median too. A grid of spots moves only its mean."""
    typical = np.median(cells, axis=1)
    return bool(typical @ domes.curve > _IN_MEDIANS * domes.curve @ domes.curve)


def _period(profile: Floats, shortest: int) -> float | None:
    count = len(profile)
    first, last = int(_FEWEST_TILES * _PADDING), int(min(_MOST_TILES, count / shortest) * _PADDING)
    if last <= first:
        return None
    slope = np.arange(count) - (count - 1) / 2
    level = profile - profile.mean() - slope * (slope @ profile) / (slope @ slope)
    power = np.abs(np.fft.rfft(level, _PADDING * count)) ** 2
    peak, reach = first + int(power[first : last + 1].argmax()), _NEIGHBOURS * _PADDING
    around = np.sort(power[max(0, peak - reach) : peak + reach])
    if peak == first or power[peak] <= _PROMINENCE * around[len(around) // 2]:
        return None
    return _PADDING * count / peak


def _domes(profile: Floats, period: float) -> _Domes | None:
    """The best row of domes, if it explains the profile as well as any other repeat does."""
    count = len(profile)
    places = np.arange(count) + 0.5
    trend = np.linalg.qr(np.vander(places / count, 3))[0]
    profile = profile - trend @ (trend.T @ profile)

    def fit(terms: Floats) -> tuple[Floats, Floats]:
        """The weights of `terms` beside the trend, and what they leave unexplained."""
        terms = terms - trend @ (trend.T @ terms)
        weights = np.linalg.lstsq(terms, profile)[0]
        return weights, profile - terms @ weights

    # The peak of a spectrum misplaces the period when there are only a few tiles.
    periods = period * (1 + np.linspace(-1, 1, 9) / _PADDING * period / count)
    starts = (places / periods[:, None, None] + np.arange(_PHASES)[:, None] / _PHASES).reshape(
        -1, count
    )
    offsets = starts - np.floor(starts) - 0.5
    parabolas = offsets * offsets
    sizes = np.einsum("ij,ij->i", parabolas, parabolas) - np.square(parabolas @ trend).sum(axis=1)
    best = int(np.argmax((parabolas @ profile) ** 2 / sizes))
    period, offset = float(periods[best // _PHASES]), offsets[best]
    if count < _FEW_TILES * period and min(abs(offset[0]), abs(offset[-1])) < _NEAR_SEAM:
        return None

    terms = np.column_stack([offset**2, offset**4, offset])
    weights, misfit = fit(terms)
    explained = profile @ profile - misfit @ misfit
    depth, crease = weights[0] / 4 + weights[1] / 16, weights[0] + weights[1] / 2
    broad = np.convolve(misfit, np.ones(round(period / 4)) / round(period / 4), "same")
    if explained <= _CLEARNESS * broad @ broad or crease * depth <= _CREASE * depth**2:
        return None
    angles = 2 * np.pi * np.outer(places / period, np.arange(1, period / 2))
    unrepeated = np.square(fit(np.hstack([np.cos(angles), np.sin(angles)]))[1]).sum()
    # Any repeat takes up about one part in `count / period` of whatever does not repeat.
    by_chance = 1.5 * unrepeated / (count / period - 1)
    if misfit @ misfit - unrepeated > _MISSHAPEN * explained + by_chance:
        return None
    curve = terms @ weights
    return _Domes(period, curve - curve.mean(), float(depth))
