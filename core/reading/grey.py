"""From stored samples to finite float32 grey, with the colours beside it."""

import math
from collections.abc import Iterator

import cv2
import numpy as np

from texture_scale.errors import BlankImage
from texture_scale.image.tones import sample_of
from texture_scale.reading.repair import Places, fill_gaps, mend_hot_pixels
from texture_scale.types import Grey, Mask, Samples

# Rec. 601, the luma that a JPEG stores, so that every format agrees with it.
_LUMA = np.array([0.299, 0.587, 0.114])
_ROWS_AT_ONCE = 32
# Beyond these, the fourth powers that the estimators take would leave float32.
_SMALLEST_PEAK, _LARGEST_PEAK = 2.0**-8, 2.0**16
# A pedestal this many times the range leaves float32 16 bits for the texture.
_HIGHEST_PEDESTAL = 256


def to_grey(samples: Samples) -> tuple[Grey, Samples | None, Mask | None]:
    """Grey in the data's own values, from samples laid out as in `Raster`, which are not edited.

    With it come the colours, if there are any, and the pixels that were transparent or missing.
    """
    samples = np.atleast_3d(samples)
    # Integers of up to 16 bits are finite and fit float32 exactly.
    narrow = samples.dtype.kind != "f" and samples.dtype.itemsize <= 2
    wide = not narrow and samples.dtype != np.float32
    coloured = _is_coloured(samples)
    grey = _luma(samples if coloured else samples[..., :1], np.float64 if wide else np.float32)
    gaps: Samples = np.array(False) if narrow else ~np.isfinite(grey)
    if not narrow and gaps.any():
        grey = fill_gaps(grey, gaps)
    altered = gaps
    if samples.shape[2] in (2, 4) and not _is_opaque(samples[..., -1]):
        clear, altered = _flatten(grey, samples[..., -1], gaps)
        gaps = gaps | clear
        coloured = coloured and not altered.all()
    hot = mend_hot_pixels(grey, counts=samples.dtype.kind != "f")
    rgb = _colours(samples[..., :3], grey, altered, hot) if coloured else None
    if not narrow:
        grey = _fit_float32(grey, wide)
        rgb = rgb if rgb is None else _fit_float32(rgb, wide)
    return grey, rgb, gaps if gaps.any() else None


def _is_coloured(samples: Samples) -> bool:
    def differ(part: Samples) -> bool:
        red, green, blue = np.moveaxis(part[..., :3], -1, 0)
        return bool(((red < green) | (green < blue) | (blue < red)).any())

    return samples.shape[2] >= 3 and any(differ(samples[rows]) for rows in _strips(samples))


def _is_opaque(alpha: Samples) -> bool:
    return bool(alpha.min() == alpha.max() > 0)


def _colours(stored: Samples, grey: Samples, altered: Samples, hot: Places) -> Samples:
    """The stored colours. Pixels whose grey was made up take that grey, with the mean tint."""
    dtype = stored.dtype.newbyteorder("=")
    dtype = dtype if dtype in (np.uint8, np.uint16) else grey.dtype
    if not (hot[0].size or altered.any()):
        return np.ascontiguousarray(stored, dtype)
    rgb = stored.astype(dtype, order="C")
    altered = np.array(np.broadcast_to(altered, grey.shape))
    altered[hot] = True
    offsets = (sample_of(rgb) - sample_of(grey)[:, None])[~sample_of(altered)]
    tint = offsets.sum(axis=0) / max(len(offsets), 1)
    for rows in _strips(grey):
        values = grey[rows][altered[rows]][:, None] + tint
        whole = dtype.kind == "u"
        rgb[rows][altered[rows]] = values.round().clip(0, np.iinfo(dtype).max) if whole else values
    return rgb


def _luma(samples: Samples, dtype: type[np.floating]) -> Samples:
    if samples.shape[2] < 3:
        return samples[..., 0].astype(dtype, order="C")
    grey = np.empty(samples.shape[:2], dtype)
    for rows in _strips(grey):
        strip = samples[rows].astype(dtype, order="C")
        if dtype is np.float32:
            cv2.cvtColor(strip, cv2.COLOR_RGB2GRAY, dst=grey[rows])
        else:
            grey[rows] = strip[..., :3] @ _LUMA
    return grey


def _flatten(grey: Samples, alpha: Samples, gaps: Samples) -> tuple[Samples, Samples]:
    """Lay `grey` on its own mean, which adds the least edge.

    Returns where it is clear, and where the stored colour counts for little.
    """
    visible = (alpha > 0) & np.isfinite(alpha) & ~gaps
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
    clear = alpha < opaque / 2
    return (np.array(False), np.array(True)) if stencil else (clear, clear | ~visible)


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
    return np.ascontiguousarray(grey, np.float32)
