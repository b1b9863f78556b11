"""Decoding the strips or tiles of a TIFF page that a box needs, and no others."""

import io
import math
import struct

import numpy as np
from tifffile import COMPRESSION, TiffFrame, TiffPage

from texture_scale.errors import UnsupportedFormat
from texture_scale.image.box import Box
from texture_scale.reading.limits import MAX_PIXELS, Limits
from texture_scale.reading.parts import blocks, paste
from texture_scale.reading.raw import read_raw
from texture_scale.reading.tiff.samples import RESAVE
from texture_scale.types import Samples

# These unpack into a buffer of the size that the page declares.
_BOUNDED = (
    *(COMPRESSION.NONE, COMPRESSION.LZW, COMPRESSION.PACKBITS, COMPRESSION.LZMA, COMPRESSION.ZSTD),
    *(COMPRESSION.ADOBE_DEFLATE, COMPRESSION.DEFLATE),
    *(COMPRESSION.CCITTRLE, COMPRESSION.CCITTFAX3, COMPRESSION.CCITTFAX4),
)
# These declare a size of their own in each strip or tile.
_JPEG_2000 = (
    *(COMPRESSION.JPEG2000, COMPRESSION.JPEG_2000_LOSSY),
    *(COMPRESSION.APERIO_JP2000_RGB, COMPRESSION.APERIO_JP2000_YCBC),
)


def has_parts(key: TiffPage) -> bool:
    """A compressed strip spans the image, so many regions cost less from one whole decoding."""
    too_large = key.imagewidth * key.imagelength > MAX_PIXELS
    return key.is_tiled or key.is_final or (too_large and key.rowsperstrip < key.imagelength)


def read_layer(
    page: TiffPage | TiffFrame, layer: int, depth: int, box: Box, limits: Limits, shift: int = 0
) -> Samples:
    """(rows, columns, samples) of one separately stored `layer` of the page, at one `depth`.

    `shift` is how many bytes the pixels lie after the page's own, if they are uncompressed.
    """
    key = page.keyframe
    assert key is not None
    if key.dtype is None or key.dtype.kind == "c":
        raise UnsupportedFormat(f"The TIFF's samples are not plain real numbers. {RESAVE}")
    if key.compression not in (*_BOUNDED, *_JPEG_2000, COMPRESSION.JPEG):
        name = getattr(key.compression, "name", key.compression)
        raise UnsupportedFormat(f"The TIFF's compression ({name}) cannot be read. {RESAVE}")
    layers, depths, height, width, count = key.shaped
    limits.check_bytes(box.area * count * key.dtype.itemsize)
    if key.is_final:
        dtype = key.dtype.newbyteorder(key.parent.byteorder)
        start = page.dataoffsets[0] + shift
        if not start:
            raise EOFError("the pixels have no place")
        start += (layer * depths + depth) * key.nbytes // (layers * depths)
        return read_raw(page.parent.filehandle, start, dtype, (height, width, count), box)

    deep, rows, columns = 1, key.rowsperstrip, width
    if key.is_tiled:
        deep, rows, columns = key.tiledepth, key.tilelength, key.tilewidth
    down, across = math.ceil(height / rows), math.ceil(width / columns)
    first = (layer * math.ceil(depths / deep) + depth // deep) * down * across
    segment_samples = deep * rows * columns * count
    limits.check_bytes(segment_samples * key.dtype.itemsize)
    if key.is_tiled:
        # Tiles overhang the box, so together they may hold far more than it does.
        touched = math.ceil(box.shape[0] / rows) * math.ceil(box.shape[1] / columns)
        limits.check_bytes(touched * segment_samples * key.dtype.itemsize // 4)
    samples = np.empty((*box.shape, count), key.dtype)
    for block in blocks(box, rows, columns):
        index = first + block.top // rows * across + block.left // columns
        piece = _decode(page, key, index, segment_samples)
        if piece is None:
            samples[block.within(box).relative_to(box).slices] = key.nodata
        else:
            paste(samples, box, piece[depth % deep], block)
    return samples


def _decode(page: TiffPage | TiffFrame, key: TiffPage, index: int, size: int) -> Samples | None:
    """None for a tile that was left out, as empty parts of slides and maps are."""
    start, length = page.dataoffsets[index], page.databytecounts[index]
    if key.is_tiled and not start and not length:
        return None
    file = page.parent.filehandle
    # tifffile would fill what is missing with zeros.
    if not (start and length and start + length <= file.size):
        raise EOFError("a strip is missing")
    file.seek(start)
    data = file.read(length)
    if key.compression not in _BOUNDED:
        if _declared_pixels(key.jpegheader or data, key.compression) > 4 * size + 2**20:
            raise ValueError("a strip is larger than its page says")
        return key.decode(data, index, jpegtables=page.jpegtables, jpegheader=key.jpegheader)[0]
    try:
        return key.decode(data, index)[0]
    except RuntimeError:
        if key.is_tiled or not index:
            raise
        # Some writers pad the last strip to the first one's length, which overruns its buffer.
        return key.decode(data, 0)[0]


def _declared_pixels(segment: bytes, compression: int) -> int:
    if compression in _JPEG_2000:
        width, height = struct.unpack_from(">II", segment, segment.index(b"\xff\x4f\xff\x51") + 8)
        return int(width * height)
    stream = io.BytesIO(segment[2:])
    while True:
        marker, length = struct.unpack(">HH", stream.read(4))
        if 0xFFC0 <= marker <= 0xFFCF and marker not in (0xFFC4, 0xFFC8, 0xFFCC):
            return int(math.prod(struct.unpack(">xHH", stream.read(5))))
        if marker >> 8 != 0xFF or length < 2:
            raise ValueError("no frame header")
        stream.seek(length - 2, io.SEEK_CUR)
