"""Measured pixels as an 8-bit picture."""

import io
import zlib

import cv2
import imagecodecs
import numpy as np
from PIL import Image

from texture_scale.image.tones import grey_levels
from texture_scale.image.views import halved
from texture_scale.types import Mask, Samples

_HATCH = (255, 176, 0)


def backdrop(pixels: Samples, long_side: int, left_out: Mask | None = None) -> Image.Image:
    """Grey or RGB pixels scaled to `long_side`, and hatched where they were `left_out`.

    Black and white suit the pixels that were kept, however dim they are.
    """
    rows, columns = pixels.shape[:2]
    zoom = long_side / max(rows, columns)
    size = max(1, round(columns * zoom)), max(1, round(rows * zoom))
    small = _resized(pixels, size)
    hatched = None
    if left_out is not None and left_out.any():
        hatched = _resized(left_out.view(np.uint8) * np.uint8(255), size) > 0
    kept = None if hatched is None or hatched.all() else ~hatched
    low, high = _display_range(small, kept)
    if small.dtype == np.uint8 and (low, high) == (0, 255):
        shown = small
    elif low == high:
        shown = np.full(small.shape, 128, np.uint8)
    else:
        shown = np.clip((small - np.float32(low)) * np.float32(255 / (high - low)) + 0.5, 0, 255)
    image = Image.fromarray(shown.astype(np.uint8))
    return image if hatched is None else _hatch(image.convert("RGB"), hatched)


def _display_range(pixels: Samples, kept: Mask | None) -> tuple[float, float]:
    """Grey is stretched both ways. That would falsify colours, so dim ones are only brightened."""
    low, high = grey_levels(pixels, kept)
    if pixels.ndim == 2:
        return low, high
    return min(low, 0), 255 if pixels.dtype == np.uint8 and high > 127 else high


def _resized(pixels: Samples, size: tuple[int, int]) -> Samples:
    if pixels.dtype not in (np.uint8, np.uint16):
        pixels = np.asarray(pixels, np.float32)
    while pixels.shape[1] >= 4 * size[0] and len(pixels) >= 4 * size[1]:
        pixels = halved(pixels)
    if pixels.shape[1::-1] == size:
        return pixels
    kernel = cv2.INTER_AREA if size[0] < pixels.shape[1] else cv2.INTER_CUBIC
    return np.asarray(cv2.resize(pixels, size, interpolation=kernel))


def _hatch(image: Image.Image, where: Mask) -> Image.Image:
    """Slanting lines over a veil, which show on black and on white and leave text legible."""
    pitch = max(6, max(image.size) // 64)
    rows, columns = np.nonzero(where)
    on_line = (rows + columns) % pitch < max(1, pitch // 4)
    shown = np.array(image)
    shown[rows, columns] = np.where(on_line[:, None], _HATCH, shown[rows, columns] // 2 + 48)
    return Image.fromarray(shown)


def png_bytes(image: Image.Image) -> bytes:
    if image.mode != "P":
        # Pillow tries every filter on every row, which takes nearly twice as long.
        return bytes(imagecodecs.png_encode(np.asarray(image), 1, filter=imagecodecs.PNG.FILTER.UP))
    buffer = io.BytesIO()
    image.save(buffer, "PNG", compress_level=1, compress_type=zlib.Z_RLE)
    return buffer.getvalue()


def jpeg_bytes(image: Image.Image) -> bytes:
    buffer = io.BytesIO()
    image.save(buffer, "JPEG", quality=90, subsampling=0)
    return buffer.getvalue()
