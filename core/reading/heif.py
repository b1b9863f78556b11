"""HEIC and AVIF, at their full 10 or 12 bits."""

import io
import struct
import threading
from typing import IO

import numpy as np

from texture_scale.image.box import Box
from texture_scale.reading.limits import Limits
from texture_scale.reading.pillow import open_pillow, orientation
from texture_scale.reading.planes import Layout
from texture_scale.reading.raster import Raster, Series, Stack, single
from texture_scale.types import Samples

_options_lock = threading.Lock()
# A clean aperture: the box that crops an AVIF. Neither Pillow nor imagecodecs applies it.
_CROP = b"\0\0\0\x28clap"


def open_heic(file: IO[bytes]) -> Stack:
    import pillow_heif
    from pillow_heif import options

    # The thread count is a process-wide option that is read once, on opening.
    with _options_lock:
        threads, options.DECODE_THREADS = options.DECODE_THREADS, 0
        try:
            images = pillow_heif.open_heif(file, convert_hdr_to_8bit=False, hdr_to_16bit=False)
        finally:
            options.DECODE_THREADS = threads

    def raster(index: int) -> Raster:
        # libheif crops the picture and turns it upright.
        width, height = images[index].size
        return Raster(width, height, lambda *_: np.array(images[index]))

    return Stack([Series(raster, Layout([("I", len(images))]))])


def open_avif(file: IO[bytes]) -> Stack:
    import imagecodecs
    from PIL.AvifImagePlugin import AvifImageFile

    data = file.read()
    # Pillow reads the header, but would decode to 8 bits and on every core.
    header = AvifImageFile(io.BytesIO(data))
    if header.n_frames > 1:
        return open_pillow(header)  # imagecodecs crashes when asked for one frame of several.
    size = header.size
    shown = _shown(data, *size)

    def read(_: Box, limits: Limits) -> Samples:
        limits.check_pixels(*size)
        return imagecodecs.avif_decode(data, numthreads=1)[shown.slices]

    rows, columns = shown.shape
    return single(Raster(columns, rows, read, orientation=orientation(header.getexif)))


def _shown(data: bytes, width: int, height: int) -> Box:
    """The crop's size, and its centre's offset from the image's, are four fractions."""
    whole = Box(0, 0, height, width)
    properties = data.find(b"ipco")
    end = properties - 4 + int.from_bytes(data[properties - 4 : properties])
    start = data.find(_CROP, properties, end)
    if start < 0:
        return whole
    terms = struct.unpack_from(">IIIIiIiI", data, start + len(_CROP))
    columns, rows, right, down = np.divide(terms[::2], terms[1::2])
    top, left = round(down + (height - rows) / 2), round(right + (width - columns) / 2)
    return Box(top, left, top + round(rows), left + round(columns)).within(whole)
