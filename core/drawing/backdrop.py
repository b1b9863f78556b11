"""Grey data as an 8-bit picture."""

import io
import zlib

import imagecodecs
import numpy as np
from PIL import Image

from texture_scale.image.frame import resample
from texture_scale.types import Grey


def backdrop(grey: Grey, long_side: int) -> Image.Image:
    """Scale to `long_side`, with a display range that suits dim data and ignores hot pixels."""
    rows, columns = grey.shape
    zoom = long_side / max(rows, columns)
    small = resample(grey, max(1, round(columns * zoom)), max(1, round(rows * zoom)))
    sample = np.sort(small[::3, ::3], axis=None)
    tail = sample.size // 400
    low, high = sample[tail], sample[-1 - tail]
    if low == high:
        low, high = small.min(), small.max()
    if low == high:
        return Image.new("L", small.shape[::-1], 128)
    return Image.fromarray(np.clip((small - low) / (high - low) * 255, 0, 255).astype(np.uint8))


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
