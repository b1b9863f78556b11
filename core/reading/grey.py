"""From stored samples to finite float32 grey."""

import math
from collections.abc import Iterator

import cv2
import numpy as np

from texture_scale.errors import BlankImage
from texture_scale.reading.repair import fill_gaps, mend_hot_pixels
from texture_scale.types import Grey, Samples

# Rec. 601, the luma that a JPEG stores, so that every format agrees with it.
_LUMA = np.array([0.299, 0.587, 0.114])
_ROWS_AT_ONCE = 32
# Beyond these, the fourth powers that the estimators take would leave float32.
_SMALLEST_PEAK, _LARGEST_PEAK = 2.0**-8, 2.0**16
# A pedestal this many times the range leaves float32 16 bits for the texture.
_HIGHEST_PEDESTAL = 256


def to_grey(samples: Samples) -> tuple[Grey, Samples | None]:
    """Grey in the data's own values, from samples laid out as in `Raster`, which are not edited.

    If any pixels were transparent or missing, the second array is 1 at those.
    """
    samples = np.atleast_3d(samples)
    count = samples.shape[2]
    # Integers of up to 16 bits are finite and fit float32 exactly.
    narrow = samples.dtype.kind != "f" and samples.dtype.itemsize <= 2
    wide = not narrow and samples.dtype != np.float32
    grey = _luma(samples, np.float64 if wide else np.float32)
    gaps: Samples = np.array(False) if narrow else ~np.isfinite(grey)
    if count in (2, 4):
        grey, clear = _flatten(grey, samples[..., -1])
        gaps = gaps | clear
    if not narrow and gaps.any():
        grey = fill_gaps(grey)
    grey = mend_hot_pixels(grey)
    grey = np.ascontiguousarray(grey if narrow else _fit_float32(grey, wide), np.float32)
    return grey, np.ascontiguousarray(gaps).view(np.uint8) if gaps.any() else None


def _luma(samples: Samples, dtype: type[np.floating]) -> Samples:
    if samples.shape[2] < 3:
        return samples[..., 0].astype(dtype)
    grey = np.empty(samples.shape[:2], dtype)
    for rows in _strips(grey):
        strip = samples[rows].astype(dtype, order="C")
        if dtype is np.float32:
            cv2.cvtColor(strip, cv2.COLOR_RGB2GRAY, dst=grey[rows])
        else:
            grey[rows] = strip[..., :3] @ _LUMA
    return grey


def _flatten(grey: Samples, alpha: Samples) -> tuple[Samples, Samples]:
    """The image laid on its own mean grey, which adds the least edge, and where it is clear."""
    if alpha.min() == alpha.max() > 0:
        return grey, np.array(False)
    visible = (alpha > 0) & np.isfinite(alpha) & np.isfinite(grey)
    if not visible.any():
        raise BlankImage("The image is fully transparent. Save it without its alpha channel.")
    opaque = float(alpha.max(where=visible, initial=0))
    ink = grey.min(where=visible, initial=np.inf)
    # One ink on a clear ground has its pattern in the alpha alone.
    stencil = ink == grey.max(where=visible, initial=-np.inf)
    grey[~visible] = 0

    def weights(rows: slice) -> Samples:
        return np.asarray(np.where(visible[rows], alpha[rows], 0).astype(grey.dtype) / opaque)

    total = sum((grey[rows] * weights(rows)).sum(dtype=np.float64) for rows in _strips(grey))
    mean = float(total * opaque / alpha.sum(where=visible, dtype=np.float64))
    for rows in _strips(grey):
        weight = weights(rows)
        if stencil:
            grey[rows] = 255 * (weight if ink > 127 else 1 - weight)
        else:
            grey[rows] = grey[rows] * weight + mean * (1 - weight)
    return grey, np.array(False) if stencil else alpha < opaque / 2


def _strips(grey: Samples) -> Iterator[slice]:
    """Working on a few rows at a time spares copies of a whole large image."""
    return (slice(top, top + _ROWS_AT_ONCE) for top in range(0, len(grey), _ROWS_AT_ONCE))


def _fit_float32(grey: Samples, wide: bool) -> Samples:
    """Change the gain or offset only where float32 could not otherwise hold the texture."""
    low, high = float(grey.min()), float(grey.max())
    peak, span = max(-low, high), high - low
    if wide and span > 0 and peak > _HIGHEST_PEDESTAL**2 * span / 16:
        pedestal = _HIGHEST_PEDESTAL * span if low > 0 else 0
        grey, peak = grey - low + pedestal, pedestal + span
    if peak > _LARGEST_PEAK or 0 < peak < _SMALLEST_PEAK:
        grey = np.ldexp(grey, 8 - math.frexp(peak)[1])
    return grey
