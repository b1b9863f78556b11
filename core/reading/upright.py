"""From a plane's stored samples to an upright `Picture` with square pixels."""

from dataclasses import replace

import cv2
import numpy as np

from texture_scale.image.box import Box
from texture_scale.image.frame import resample
from texture_scale.image.picture import Picture
from texture_scale.image.region import Region
from texture_scale.reading.grey import to_grey
from texture_scale.reading.limits import Limits
from texture_scale.reading.pixels import PixelShape
from texture_scale.reading.raster import Raster
from texture_scale.types import Samples

# What each EXIF orientation needs: any transposition, and then any flips.
_TRANSPOSED = (5, 6, 7, 8)
_MIRRORED = (2, 3, 6, 7)
_UPSIDE_DOWN = (3, 4, 7, 8)


def upright_size(raster: Raster) -> tuple[int, int]:
    """Width and height."""
    size = raster.width, raster.height
    return size[::-1] if raster.orientation in _TRANSPOSED else size


def upright_pixel(raster: Raster) -> PixelShape:
    return raster.pixel.transposed() if raster.orientation in _TRANSPOSED else raster.pixel


def stored_box(box: Box, raster: Raster) -> Box:
    """Where a box of the upright image lies in the file."""
    width, height = upright_size(raster)
    top, left, bottom, right = box
    if raster.orientation in _MIRRORED:
        left, right = width - right, width - left
    if raster.orientation in _UPSIDE_DOWN:
        top, bottom = height - bottom, height - top
    if raster.orientation in _TRANSPOSED:
        return Box(left, top, right, bottom)
    return Box(top, left, bottom, right)


def to_picture(samples: Samples, raster: Raster, limits: Limits) -> Picture:
    """`samples` may be a part of `raster` only if its pixels are square."""
    grey, rgb, missing = to_grey(_upright(samples, raster.orientation))
    pixel = upright_pixel(raster)
    width, height = upright_size(raster)
    rows = round(height * pixel.aspect)
    if rows != height:
        replace(limits, max_side=None).check(width, rows, "With its pixels made square, the image")
        grey = resample(grey, width, rows)
        if rgb is not None:
            kernel = cv2.INTER_AREA if rows < height else cv2.INTER_LINEAR
            rgb = cv2.resize(rgb, (width, rows), interpolation=kernel)
        if missing is not None:
            missing = missing[((np.arange(rows) + 0.5) * height / rows).astype(int)]
    bars = []
    # An image that has been turned since is no longer as its instrument described it.
    if raster.orientation == 1 and 0 < raster.bar_rows < height / 2:
        bars = [Region(0, height - raster.bar_rows, width, round(raster.bar_rows * pixel.aspect))]
    return Picture(
        grey,
        width,
        height,
        pixel.width_um,
        pixel.source,
        limits.min_side,
        rgb=rgb,
        missing=missing,
        stated_bars=tuple(bars),
        scan_dpi=pixel.scan_dpi,
    )


def _upright(samples: Samples, orientation: int) -> Samples:
    if orientation not in (*_TRANSPOSED, *_MIRRORED, *_UPSIDE_DOWN):
        return samples
    # OpenCV is several times faster than NumPy here, and moves a pixel's bytes whatever they mean.
    stored = np.ascontiguousarray(np.atleast_3d(samples))
    pixels: Samples = stored.view(np.uint8)
    if orientation in _TRANSPOSED:
        pixels = cv2.transpose(pixels)
    if orientation in _UPSIDE_DOWN:
        pixels = cv2.flip(pixels, -1 if orientation in _MIRRORED else 0)
    elif orientation in _MIRRORED:
        pixels = cv2.flip(pixels, 1)
    return np.atleast_3d(pixels).view(stored.dtype)
