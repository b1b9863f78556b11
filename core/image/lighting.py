"""Removing uneven lighting, taken to be a smooth surface."""

import math
from functools import lru_cache

import numpy as np

from texture_scale.image.tones import unit_range
from texture_scale.types import Grey

# Keeps the rounding errors of a plain gradient from passing for a texture.
_LEAST_CONTRAST = 1e-3


@lru_cache(maxsize=32)
def _polynomials(side: int) -> Grey:
    """Orthonormal polynomials of degree 0 to 2, as columns."""
    powers = np.vander(np.linspace(-1, 1, side), 3, increasing=True)
    return np.linalg.qr(powers)[0].astype(np.float32)


def without_lighting(grey: Grey, degree: int = 2) -> Grey:
    """Subtract the best polynomial surface. Dividing by it would depend on the offset."""
    down, across = map(_polynomials, grey.shape)
    kept = np.add.outer(range(3), range(3)) <= degree
    surface = down @ (down.T @ grey @ across * kept) @ across.T
    return np.asarray(np.subtract(grey, surface, out=surface))


def standardised(square: Grey) -> Grey:
    """Without its lighting, and with unit standard deviation."""
    flat = without_lighting(unit_range(square))
    return np.asarray(flat / contrast_of(flat))


def contrast_of(flat: Grey) -> np.float32:
    """The standard deviation of what `without_lighting` leaves of a `unit_range`."""
    return np.float32(math.sqrt(np.vdot(flat, flat) / flat.size) + _LEAST_CONTRAST)


def flattened(grey: Grey, levels: tuple[float, float], degree: int = 2) -> Grey:
    """A copy without hot pixels or lighting, in units of the span of `levels`."""
    low, high = levels
    span = high - low or 1.0
    flat = np.clip(grey, low - span, high + span)
    flat -= low
    flat /= span
    return without_lighting(flat, degree)
