"""Orientation and elongation: the stretch that would make the texture look the same all round."""

import math
from dataclasses import dataclass

import cv2
import numpy as np
import scipy.fft

from texture_scale.image.lighting import flattened
from texture_scale.image.tones import grey_levels
from texture_scale.image.views import BUDGET_PX, reduced, tiles
from texture_scale.types import Grey

MAX_ELONGATION = 20.0
_MAX_FILTER_ELONGATION = 6.0


@dataclass(frozen=True)
class Direction:
    """`directional` says that the elongation is more than chance would give."""

    orientation_deg: float
    elongation: float
    directional: bool


def find_direction(grey: Grey, length_px: float) -> Direction:
    """The direction of the structure whose feature length is `length_px`.

    A round filter would make every element look rounder than it is, so the filter is stretched
    to the shape found, and the shape measured again, until the two agree.
    """
    factor = max(1, min(int(length_px / 20), min(grey.shape) // 128))
    power, noise, right, up = _power_spectrum(reduced(grey, factor))
    products = np.stack([right * right, right * up, up * up])
    # Wide enough to take in the elements' outlines, which say far more than their positions.
    width = 0.12 * (length_px / factor) ** 2
    elongation, angle = 1.0, 0.0
    for _ in range(12):
        stretch = min(elongation, _MAX_FILTER_ELONGATION)
        cos, sin = math.cos(angle), math.sin(angle)
        along = np.array([cos * cos, 2 * cos * sin, sin * sin])
        across = np.array([sin * sin, -2 * cos * sin, cos * cos])
        metric = along * stretch + across / stretch
        radius = metric.astype(np.float32) @ products
        gain = np.exp(-np.minimum(np.float32(width) * radius, 40))
        # White noise has no direction, and would pull every elongation towards 1.
        xx, xy, yy = (float(moment) for moment in products @ (gain * (power - noise)))
        only_noise = 0.3 * noise * float((products[0] + products[2]) @ gain)
        excess, total = math.hypot(xx - yy, 2 * xy), max(xx + yy, only_noise, 1e-30)
        ratio = (total + excess) / max(total - excess, total / MAX_ELONGATION**2)
        elongation, angle = min(math.sqrt(ratio), MAX_ELONGATION), math.atan2(-2 * xy, yy - xx) / 2
    elements = min(grey.size / length_px**2, 1e4)
    directional = math.log(elongation) > 0.08 + 1.5 / math.sqrt(elements)
    return Direction(round(math.degrees(angle), 2) % 180, elongation, directional)


def _power_spectrum(grey: Grey) -> tuple[Grey, float, Grey, Grey]:
    """Power, its white-noise floor, and its frequencies in cycles per pixel, as flat arrays."""
    levels = grey_levels(grey)
    parts = [grey] if grey.size <= BUDGET_PX else tiles(grey, 256, 16)
    rows, columns = parts[0].shape
    shape = [cv2.getOptimalDFTSize(n) for n in (rows, columns)]
    window = np.outer(_taper(rows), _taper(columns))
    tapered = [flattened(part, levels) * window for part in parts]
    power = (np.abs(scipy.fft.rfft2(tapered, shape)) ** 2).sum(axis=0)
    right, up = np.meshgrid(
        np.fft.rfftfreq(shape[1]).astype(np.float32), -np.fft.fftfreq(shape[0]).astype(np.float32)
    )
    radius = right**2 + up**2
    noise = float(np.median(power[radius > 0.3])) / math.log(2)
    # The half plane holds both signs of the vertical frequencies, so one is left out.
    kept = (radius < 0.25) & ((right > 0) | (up > 0))
    return power[kept], noise, right[kept], up[kept]


def _taper(length: int) -> Grey:
    """Fade the outer eighths, so that the image's own edges have no say."""
    inward = 0.5 - np.abs(np.linspace(-0.5, 0.5, length))
    return np.asarray(np.sin(np.pi / 2 * np.minimum(8 * inward, 1)) ** 2, np.float32)
