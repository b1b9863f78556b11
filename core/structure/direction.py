"""Orientation and elongation: the stretch that would make the texture look the same all round."""

import cmath
import math
from dataclasses import dataclass

import cv2
import numpy as np
import scipy.fft

from texture_scale.lengths.patch import Patch
from texture_scale.types import Grey, Mask

MAX_ELONGATION = 20.0
_MAX_FILTER_ELONGATION = 6.0
# The image is reduced until the feature length is under twice this, but not below this side.
_WORKING_PX, _SMALLEST_SIDE = 20, 128
# Four tiles stand for an image, each this many feature lengths across or at least this wide.
_TILES, _LENGTHS_PER_TILE, _SMALLEST_TILE = 4, 14, 160
_MOST_ROUNDS, _SETTLED = 12, 0.003

# These were chosen on the generated families.
# The filter is wide enough to take in the elements' outlines, which say more than their positions.
_FILTER_WIDTH = 0.12
# Structure with less than this share of the noise's power has no direction to speak of.
_LEAST_SIGNAL = 0.3
# The log elongation that chance can give: a floor, and a part that falls with more elements.
_CHANCE_FLOOR, _CHANCE_PER_ELEMENT = 0.08, 1.5


@dataclass(frozen=True)
class Direction:
    """`directional` says that the elongation is more than chance would give."""

    orientation_deg: float
    elongation: float
    directional: bool


def find_direction(grey: Grey, length_px: float, valid: Mask | None = None) -> Direction:
    """The direction of the structure whose feature length is `length_px`.

    A round filter would make every element look rounder than it is, so the filter is stretched
    to the shape found, and the shape measured again, until the two agree.
    """
    factor = max(1, min(int(length_px / _WORKING_PX), min(grey.shape) // _SMALLEST_SIDE))
    whole, length = Patch.of(grey, valid).reduced(factor), length_px / factor
    side = max(_SMALLEST_TILE, round(_LENGTHS_PER_TILE * length))
    parts = [whole] if whole.grey.size <= 1.5 * _TILES * side**2 else whole.tiles(side, _TILES)
    power, noise, right, up = _power_spectrum(parts)
    products = np.stack([right * right, right * up, up * up])
    width, signal = _FILTER_WIDTH * length**2, power - noise
    elongation, angle = 1.0, 0.0
    for _ in range(_MOST_ROUNDS):
        before = cmath.rect(math.log(elongation), 2 * angle)
        stretch = min(elongation, _MAX_FILTER_ELONGATION)
        cos, sin = math.cos(angle), math.sin(angle)
        along = np.array([cos * cos, 2 * cos * sin, sin * sin])
        across = np.array([sin * sin, -2 * cos * sin, cos * cos])
        metric = along * stretch + across / stretch
        radius = metric.astype(np.float32) @ products
        gain = np.exp(-np.minimum(np.float32(width) * radius, 40))
        # White noise has no direction, and would pull every elongation towards 1.
        xx, xy, yy = (float(moment) for moment in products @ (gain * signal))
        only_noise = _LEAST_SIGNAL * noise * float((products[0] + products[2]) @ gain)
        excess, total = math.hypot(xx - yy, 2 * xy), max(xx + yy, only_noise, 1e-30)
        ratio = (total + excess) / max(total - excess, total / MAX_ELONGATION**2)
        elongation, angle = min(math.sqrt(ratio), MAX_ELONGATION), math.atan2(-2 * xy, yy - xx) / 2
        if abs(cmath.rect(math.log(elongation), 2 * angle) - before) < _SETTLED:
            break
    elements = sum(part.area for part in parts) / length**2
    directional = math.log(elongation) > _CHANCE_FLOOR + _CHANCE_PER_ELEMENT / math.sqrt(elements)
    return Direction(round(math.degrees(angle), 2) % 180, elongation, directional)


def _power_spectrum(parts: list[Patch]) -> tuple[Grey, float, Grey, Grey]:
    """Power, its white-noise floor, and its frequencies in cycles per pixel, as flat arrays."""
    rows, columns = parts[0].grey.shape
    shape = [cv2.getOptimalDFTSize(n) for n in (rows, columns)]
    window = np.outer(_taper(rows), _taper(columns))
    tapered = [_faded(part.flat()) * window for part in parts]
    power = (np.abs(scipy.fft.rfft2(tapered, shape)) ** 2).sum(axis=0)
    right, up = np.meshgrid(
        np.fft.rfftfreq(shape[1]).astype(np.float32), -np.fft.fftfreq(shape[0]).astype(np.float32)
    )
    radius = right**2 + up**2
    # In the corners there is little but noise, whose median power is ln 2 of its mean.
    noise = float(np.median(power[radius > 0.3])) / math.log(2)
    # The half plane holds both signs of the vertical frequencies, so one is left out.
    kept = (radius < 0.25) & ((right > 0) | (up > 0))
    return power[kept], noise, right[kept], up[kept]


def _faded(flat: Patch) -> Grey:
    """Fade towards what is left out, so that its outline has no say."""
    if flat.valid is None:
        return flat.grey
    # The precise transform rounds differently from one call to the next.
    inward = cv2.distanceTransform(flat.valid.view(np.uint8), cv2.DIST_L2, cv2.DIST_MASK_5)
    return np.asarray(flat.grey * np.minimum(inward / min(_WORKING_PX / 2, inward.max()), 1))


def _taper(length: int) -> Grey:
    """Fade the outer eighths, so that the image's own edges have no say."""
    inward = 0.5 - np.abs(np.linspace(-0.5, 0.5, length))
    return np.asarray(np.sin(np.pi / 2 * np.minimum(8 * inward, 1)) ** 2, np.float32)
