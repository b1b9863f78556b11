"""One TIFF page: whether it is safe to decode, and what its samples mean."""

import io
import math
import struct

import numpy as np
from tifffile import COMPRESSION, EXTRASAMPLE, PHOTOMETRIC, TiffFrame, TiffPage

from texture_scale.errors import ImageTooLarge, UnsupportedFormat
from texture_scale.reading.limits import Limits
from texture_scale.types import Samples

_GREY = (PHOTOMETRIC.MINISBLACK, PHOTOMETRIC.MINISWHITE)
_LIGHTNESS_FIRST = (PHOTOMETRIC.YCBCR, PHOTOMETRIC.CIELAB, PHOTOMETRIC.ICCLAB)
_ALPHA = (EXTRASAMPLE.ASSOCALPHA, EXTRASAMPLE.UNASSALPHA)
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
_MOST_SAMPLES = 2048
_RESAVE = "Save it again as a grey or RGB TIFF, uncompressed or with LZW or deflate."


def channel_count(key: TiffPage) -> int:
    """How many of a pixel's samples are separate channels, and not colour or alpha."""
    if key.samplesperpixel > _MOST_SAMPLES:
        raise ImageTooLarge(f"The TIFF has over {_MOST_SAMPLES} samples in a pixel. {_RESAVE}")
    return key.samplesperpixel - (_alpha_index(key) is not None) if key.photometric in _GREY else 1


def check_page(page: TiffPage | TiffFrame, limits: Limits) -> None:
    key = page.keyframe
    assert key is not None
    if key.dtype is None or key.dtype.kind == "c":
        raise UnsupportedFormat(f"The TIFF's samples are not plain real numbers. {_RESAVE}")
    if key.compression not in (*_BOUNDED, *_JPEG_2000, COMPRESSION.JPEG):
        name = getattr(key.compression, "name", key.compression)
        raise UnsupportedFormat(f"The TIFF's compression ({name}) cannot be read. {_RESAVE}")
    segment_samples, segments = math.prod(key.chunks), math.prod(key.chunked)
    limits.check_bytes(key.nbytes)
    limits.check_bytes(segment_samples * key.dtype.itemsize)
    # Tiles overhang the edges, so together they may hold far more than the page.
    limits.check_bytes(segment_samples * segments * key.dtype.itemsize // 4)

    file = page.parent.filehandle
    extents = list(zip(page.dataoffsets, page.databytecounts, strict=True))
    # tifffile would fill a missing strip with zeros.
    if len(extents) < segments or not all(
        start and length and start + (0 if key.is_contiguous else length) <= file.size
        for start, length in extents
    ):
        raise EOFError("strips are missing")
    if key.compression not in _BOUNDED:
        for start, length in extents:
            file.seek(start)
            if _declared_pixels(file.read(length), key.compression) > 4 * segment_samples + 2**20:
                raise ValueError("a strip is larger than its page says")


def interpret(samples: Samples, key: TiffPage, channel: int) -> Samples:
    """From (rows, columns, samples) as stored to grey or RGB, followed by any alpha."""
    white = 2**key.bitspersample - 1 if isinstance(key.bitspersample, int) else 255
    # tifffile's JPEG decoder has already turned YCbCr into RGB.
    if key.photometric == PHOTOMETRIC.RGB or (
        key.photometric == PHOTOMETRIC.YCBCR and key.compression == COMPRESSION.JPEG
    ):
        colour = samples[..., :3]
    elif key.photometric == PHOTOMETRIC.MINISBLACK or key.photometric in _LIGHTNESS_FIRST:
        colour = samples[..., channel : channel + 1]
    elif key.photometric == PHOTOMETRIC.MINISWHITE:
        colour = _invert(samples[..., channel : channel + 1], white, key)
    elif key.photometric == PHOTOMETRIC.PALETTE:
        colour = _look_up(samples[..., 0].astype(np.uint16), key)
    elif key.photometric == PHOTOMETRIC.SEPARATED and samples.shape[2] >= 4:
        paper = _invert(samples[..., :4], white, key)
        colour = paper[..., :3] * (paper[..., 3:] / np.float32(white))
    else:
        raise UnsupportedFormat(f"The TIFF's colour space cannot be read. {_RESAVE}")

    index = _alpha_index(key)
    if index is None:
        return colour
    alpha = samples[..., index : index + 1]
    if EXTRASAMPLE.ASSOCALPHA in key.extrasamples and alpha.min() < alpha.max():
        colour = colour * (np.float32(alpha.max()) / np.where(alpha > 0, alpha, 1))
    return np.concatenate([colour, alpha], axis=2)


def _alpha_index(key: TiffPage) -> int | None:
    extras = enumerate(key.extrasamples, key.samplesperpixel - len(key.extrasamples))
    return next((index for index, kind in extras if kind in _ALPHA and index > 0), None)


def _invert(samples: Samples, white: int, key: TiffPage) -> Samples:
    if "PhotometricInterpretation" not in key.tags:
        return samples  # Cameras that leave the tag out mean zero to be black.
    if samples.dtype.kind == "f":
        return np.asarray(samples.max(initial=0, where=np.isfinite(samples)) - samples)
    return white - samples if samples.dtype.kind == "u" else ~samples


def _look_up(indices: Samples, key: TiffPage) -> Samples:
    table = np.asarray(key.colormap).T
    if key.parent.is_imagej or key.parent.is_ome:
        # A smooth table such as Fire only displays intensities. A jumbled one holds colours.
        used = table[indices.min() : int(indices.max()) + 1].astype(np.int32)
        steps = np.abs(np.diff(used, axis=0)).max(axis=1, initial=0)
        if steps.size and np.quantile(steps, 0.9) <= table.max() / 12:
            return indices[..., None]
    return np.asarray(table[indices])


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
