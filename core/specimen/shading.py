"""The shading of a stitched image, whose every tile darkens towards its edges.

It repeats, but unlike a real pattern it is one smooth dome to a tile, with a crease at each seam,
and the texture under it does not repeat along with it.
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
_MOST_TILES = 16
_SMALLEST_TILE_PX = 60
# The tiles' frequency must have this many times the power of its neighbours, in both directions.
_PROMINENCE = 8
# The domes must have this many times the variance of any other broad change in lightness.
_CLEARNESS = 2
_FEW_TILES = 3.6
_PADDING = 8
_PHASES = 48


@dataclass(frozen=True)
class _Domes:
    """The shading along one axis. `period` is in cells, and `curve` has a value for each."""

    period: float
    curve: Floats
    depth: float


def tile_shading(plains: Plains) -> tuple[Floats, Floats] | None:
    """The shading down and across a coarse copy of the image, if it is stitched."""
    cells, cell_px = plains.cells, plains.cell_px
    profiles = [cells.mean(axis=1, dtype=float), cells.mean(axis=0, dtype=float)]
    periods = []
    for profile in profiles:
        if (period := _period(profile, max(8, _SMALLEST_TILE_PX // cell_px))) is None:
            return None
        periods.append(period)
    if max(periods) > 2.1 * min(periods):
        return None
    down = _domes(profiles[0], periods[0])
    across = down and _domes(profiles[1], periods[1])
    if down is None or across is None or not 0.2 < down.depth / across.depth < 5:
        return None
    rest = cells - np.add.outer(down.curve, across.curve).astype(np.float32)
    rest -= cv2.blur(rest, (round(across.period), round(down.period)))
    y, x = round(down.period), round(across.period)
    # A fine weave repeats at some lag or other whatever the tiles do.
    texture, rest = rest.var(), cv2.blur(rest, (x // 5, y // 5))
    repeating = (np.mean(rest[y:] * rest[:-y]) + np.mean(rest[:, x:] * rest[:, :-x])) / 2
    shading = down.curve.var() + across.curve.var()
    if repeating > 0.02 * shading + 0.2 * rest.var() or not 0.003 < texture / shading < 50:
        return None
    return down.curve, across.curve


def without_shading(grey: Grey, curves: tuple[Floats, Floats]) -> Grey:
    down, across = (
        np.interp(
            (np.arange(side) + 0.5) / (side // len(curve)) - 0.5, np.arange(len(curve)), curve
        )
        for side, curve in zip(grey.shape, curves, strict=True)
    )
    shading = np.add.outer(down.astype(np.float32), across.astype(np.float32))
    level = grey.mean()
    # Shading multiplies the light, but data without a true zero can only have it subtracted.
    if grey.min() < 0 or level < 2 * np.abs(shading).max():
        return np.asarray(grey - shading)
    return np.asarray(grey / (1 + shading / level))


def _period(profile: Floats, shortest: int) -> float | None:
    count = len(profile)
    slope = np.linspace(-1, 1, count)
    level = profile - profile.mean() - slope * (slope @ profile) / (slope @ slope)
    power = np.abs(np.fft.rfft(level, _PADDING * count)) ** 2
    first, last = (
        int(1.8 * _PADDING),
        min(_MOST_TILES, count // shortest) * _PADDING + _PADDING // 2,
    )
    if last <= first:
        return None
    peak = first + int(power[first:last].argmax())
    around = np.sort(power[max(0, peak - 6 * _PADDING) : peak + 6 * _PADDING])
    if peak == first or power[peak] <= _PROMINENCE * around[len(around) // 2]:
        return None
    return _PADDING * count / peak


def _domes(profile: Floats, period: float) -> _Domes | None:
    """The best row of domes, if it explains the profile better than any other repeat does."""
    count = len(profile)
    places = np.arange(count) + 0.5
    trend = np.linalg.qr(np.vander(places / count, 3))[0]

    def fit(terms: Floats) -> tuple[Floats, Floats]:
        """For stacks of terms: the weights, and the variance that they explain."""
        terms = terms - trend @ (trend.T @ terms)
        moments = profile @ terms
        normal = np.swapaxes(terms, -1, -2) @ terms + 1e-9 * np.eye(terms.shape[-1])
        weights = np.linalg.solve(normal, moments[..., None])[..., 0]
        return weights, (weights * moments).sum(axis=-1)

    # The peak of a spectrum misplaces the period when there are only a few tiles.
    periods = period * (1 + np.linspace(-0.12, 0.12, 9) * period / count)
    phases = np.arange(_PHASES) / _PHASES
    offsets = (places / periods[:, None, None] + phases[:, None]) % 1 - 0.5
    square = offsets * offsets
    best = np.unravel_index(fit(square[..., None])[1].argmax(), offsets.shape[:2])
    period, offset = float(periods[best[0]]), offsets[best]
    # With so few tiles chance gives domes too, though seldom ones that end where the image does.
    if count < _FEW_TILES * period and min(abs(offset[0]), abs(offset[-1])) < 0.35:
        return None
    terms = np.column_stack([offset**2, offset**4, offset])
    weights, by_domes = fit(terms)
    curve = terms @ weights
    misfit = profile - curve - trend @ (trend.T @ (profile - curve))
    broad_misfit = np.convolve(misfit, np.ones(round(period / 4)) / round(period / 4), "same")
    angles = 2 * np.pi * np.outer(places / period, np.arange(1, min(period / 2, 9)))
    by_any = fit(np.hstack([np.cos(angles), np.sin(angles)]))[1]
    # Any repeat takes up about one part in `count / period` of whatever does not repeat.
    by_chance = 1.5 * (misfit @ misfit + by_domes - by_any) / (count / period - 1)
    depth, crease = weights[0] / 4 + weights[1] / 16, weights[0] + weights[1] / 2
    if (
        by_domes < _CLEARNESS * broad_misfit @ broad_misfit
        or by_any - by_domes > 0.03 * by_domes + by_chance
        or crease * depth < 1.5 * depth**2
    ):
        return None
    return _Domes(period, curve - curve.mean(), float(depth))
