"""PNG through libpng, which keeps 16-bit colour and is faster than Pillow's decoder."""

import io
import struct
from collections.abc import Iterator
from dataclasses import replace
from itertools import takewhile
from typing import IO

import imagecodecs
from PIL import Image

from texture_scale.reading.pillow import open_pillow, orientation
from texture_scale.reading.pixels import PixelShape, printed_pixel
from texture_scale.reading.raster import Raster, Stack, single
from texture_scale.types import Samples

_SIGNATURE = b"\x89PNG\r\n\x1a\n"
# Profiles and text are dropped unread: they can be vast or broken, and change no pixel.
_PIXEL_CHUNKS = (b"IHDR", b"PLTE", b"tRNS", b"IDAT", b"IEND", b"acTL", b"fcTL", b"fdAT")
_HEADER_CHUNKS = (b"IHDR", b"acTL", b"pHYs", b"IDAT")
_PALETTED = 3
_METRES_PER_INCH = 0.0254


def open_png(file: IO[bytes]) -> Stack:
    header = dict(takewhile(lambda chunk: chunk[0] != b"IDAT", _chunks(file, _HEADER_CHUNKS)))
    width, height, colour_type = struct.unpack_from(">IIxB", header[b"IHDR"], 8)
    animated = int.from_bytes(header.get(b"acTL", b"")[8:12]) > 1

    def read_exif() -> Image.Exif:
        exif = Image.Exif()
        exif.load(next(_chunks(file, (b"eXIf",)))[1][8:-4])
        return exif

    def read(*_: object) -> Samples:
        return imagecodecs.png_decode(_pixel_data(file))

    stack = single(Raster(width, height, read))
    # libpng would give only the first frame, and only a palette's colours.
    if animated or colour_type == _PALETTED:
        from PIL.PngImagePlugin import PngImageFile

        stack = open_pillow(PngImageFile(io.BytesIO(_pixel_data(file))))
    (frames,), turn, pixel = stack.series, orientation(read_exif), _pixel(header.get(b"pHYs", b""))

    def raster(index: int) -> Raster:
        return replace(frames.raster(index), orientation=turn, pixel=pixel)

    return Stack([replace(frames, raster=raster)])


def _pixel(chunk: bytes) -> PixelShape:
    across, down, per_metre = struct.unpack_from(">8xII?", chunk.ljust(17, b"\0"))
    return printed_pixel(across * _METRES_PER_INCH, down * _METRES_PER_INCH, per_metre)


def _pixel_data(file: IO[bytes]) -> bytes:
    return b"".join([_SIGNATURE, *(chunk for _, chunk in _chunks(file, _PIXEL_CHUNKS))])


def _chunks(file: IO[bytes], wanted: tuple[bytes, ...]) -> Iterator[tuple[bytes, bytes]]:
    """The kind of each wanted chunk, and all of its bytes."""
    start, end, kind = len(_SIGNATURE), file.seek(0, io.SEEK_END), b""
    while start + 8 <= end and kind != b"IEND":
        file.seek(start)
        head = file.read(8)
        length, kind = struct.unpack(">I4s", head)
        if kind in wanted:
            yield kind, head + file.read(min(length + 4, end - start))
        start += length + 12
