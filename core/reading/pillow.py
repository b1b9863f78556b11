"""The formats that Pillow reads at full precision, and images that are already Pillow's.

Files go straight to the one plugin that their signature calls for. `Image.open` would try
others, and apply its own process-wide pixel limit in place of ours.
"""

from collections.abc import Callable
from contextlib import suppress
from typing import IO

import numpy as np
from PIL import ExifTags, Image

from texture_scale.reading.limits import Limits
from texture_scale.reading.planes import numbered_planes
from texture_scale.reading.raster import Raster, Stack
from texture_scale.types import Samples

_PLAIN_MODES = ("1", "L", "LA", "I", "F", "RGB", "RGBA")


def open_jpeg(file: IO[bytes]) -> Stack:
    from PIL.JpegImagePlugin import JpegImageFile

    # Of a phone's MPO this reads the photograph, and not the previews or depth maps after it.
    image = JpegImageFile(file)
    scan_start = file.tell()
    # Luma is stored apart from colour, so the colour need never be decoded.
    image.draft("L", None)

    def decode(index: int, limits: Limits) -> Raster:
        file.seek(scan_start)
        # libjpeg would decode the zeros that pad an unfinished download as if they were picture.
        if b"\xff\xd9" not in file.read():
            raise EOFError("no end-of-image marker")
        return open_pillow(image).decode(index, limits)

    return Stack(numbered_planes(), decode)


def open_bmp(file: IO[bytes]) -> Stack:
    from PIL.BmpImagePlugin import BmpImageFile

    return open_pillow(BmpImageFile(file))


def open_gif(file: IO[bytes]) -> Stack:
    from PIL.GifImagePlugin import GifImageFile

    return open_pillow(GifImageFile(file))


def open_webp(file: IO[bytes]) -> Stack:
    from PIL.WebPImagePlugin import WebPImageFile

    return open_pillow(WebPImageFile(file))


def open_pillow(image: Image.Image) -> Stack:
    """The image's frames, or only its current one if the caller has moved to a frame."""
    chosen = image.tell() > 0 or image.format == "MPO"
    count = 1 if chosen else getattr(image, "n_frames", 1)

    def decode(index: int, limits: Limits) -> Raster:
        limits.check(*image.size)
        try:
            # A frame is drawn over those before it, and any of them may enlarge the canvas.
            for frame in range(1, index + 1):
                image.seek(frame)
                limits.check(*image.size)
            return Raster(_samples(image), orientation(image.getexif))
        finally:
            if index:
                image.seek(0)

    return Stack(numbered_planes(count), decode)


def untouched_file(image: Image.Image) -> IO[bytes] | None:
    """The file behind an image that has only been opened. It has the full depth and metadata."""
    unread = getattr(image, "tile", None) and not getattr(image, "decoderconfig", None)
    if unread and image.format in ("JPEG", "MPO", "PNG", "PPM", "TIFF") and image.tell() == 0:
        return getattr(image, "fp", None)
    return None


def orientation(read_exif: Callable[[], Image.Exif]) -> int:
    """The EXIF orientation, or upright if that cannot be read: the pixels are still good."""
    with suppress(Exception):
        return int(read_exif()[ExifTags.Base.Orientation])
    return 1


def _samples(image: Image.Image) -> Samples:
    if image.mode in ("LAB", "YCbCr"):
        return np.asarray(image.getchannel(0))
    if image.mode.startswith("I;16") or (
        image.mode in _PLAIN_MODES and "transparency" not in image.info
    ):
        return np.asarray(image)
    if image.mode == "La":
        return np.asarray(image.convert("LA"))
    return np.asarray(image.convert("RGBA" if image.has_transparency_data else "RGB"))
