"""What the samples of a TIFF page mean."""

import math
from contextlib import suppress

import numpy as np
from tifffile import COMPRESSION, EXTRASAMPLE, PHOTOMETRIC, TiffPage

from texture_scale.errors import ImageTooLarge, UnsupportedFormat
from texture_scale.reading.palettes import look_up
from texture_scale.types import Samples

RESAVE = "Save it again as a grey or RGB TIFF, uncompressed or with LZW or deflate."

_GREY = (PHOTOMETRIC.MINISBLACK, PHOTOMETRIC.MINISWHITE)
_LAB = (PHOTOMETRIC.CIELAB, PHOTOMETRIC.ICCLAB)
_ALPHA = (EXTRASAMPLE.ASSOCALPHA, EXTRASAMPLE.UNASSALPHA)
_MOST_SAMPLES = 2048
# Red, green and blue from the two colour differences, by Rec. 601.
_FROM_CHROMA = np.array([[0, -0.344136, 1.772], [1.402, -0.714136, 0]], np.float32)


def sample_sets(key: TiffPage, separate: bool) -> list[list[int]]:
    """Which of a pixel's samples make up each of its planes.

    `separate` says that each is a channel of its own, whatever the page's tags claim.
    """
    if key.samplesperpixel > _MOST_SAMPLES:
        raise ImageTooLarge(f"The TIFF has over {_MOST_SAMPLES} samples in a pixel. {RESAVE}")
    every = range(key.samplesperpixel)
    if separate:
        return [[index] for index in every]
    alpha = _alpha(key)
    if key.photometric in _GREY:
        return [[index, *alpha] for index in every if index not in alpha]
    return [[*every[: 4 if key.photometric == PHOTOMETRIC.SEPARATED else 3], *alpha]]


def interpret(samples: Samples, key: TiffPage, separate: bool) -> Samples:
    """From one set of samples as stored to grey or RGB, followed by any alpha."""
    if separate:
        return _without_no_data(samples, key)
    if not _alpha(key):
        return _colour(samples, key)
    colour, alpha = np.atleast_3d(_colour(samples[..., :-1], key)), samples[..., -1:]
    if EXTRASAMPLE.ASSOCALPHA in key.extrasamples and alpha.min() < alpha.max():
        colour = colour * (np.float32(alpha.max()) / np.where(alpha > 0, alpha, 1))
    return np.concatenate([colour, alpha], axis=2)


def _colour(stored: Samples, key: TiffPage) -> Samples:
    if key.photometric == PHOTOMETRIC.PALETTE:
        scientific = key.parent.is_imagej or key.parent.is_ome
        indices = stored[..., 0].astype(np.uint8) if stored.dtype == bool else stored[..., 0]
        colours = np.atleast_3d(look_up(indices, np.asarray(key.colormap).T, scientific))
        return _without_no_data(colours, key, stored[..., :1])
    white = 2**key.bitspersample - 1 if isinstance(key.bitspersample, int) else 255
    # tifffile's JPEG decoder has already turned YCbCr into RGB.
    if key.photometric in (PHOTOMETRIC.RGB, PHOTOMETRIC.MINISBLACK) or (
        key.photometric == PHOTOMETRIC.YCBCR and key.compression == COMPRESSION.JPEG
    ):
        colour = stored
    elif key.photometric == PHOTOMETRIC.YCBCR and stored.shape[2] == 3:
        colour = stored[..., :1] + (stored[..., 1:] - np.float32(white + 1) / 2) @ _FROM_CHROMA
    elif key.photometric in (PHOTOMETRIC.YCBCR, *_LAB):
        colour = stored[..., :1]
    elif key.photometric == PHOTOMETRIC.MINISWHITE:
        colour = _invert(stored, white, key)
    elif key.photometric == PHOTOMETRIC.SEPARATED and stored.shape[2] == 4:
        paper = _invert(stored, white, key)
        colour = paper[..., :3] * (paper[..., 3:] / np.float32(white))
    else:
        raise UnsupportedFormat(f"The TIFF's colour space cannot be read. {RESAVE}")
    return _without_no_data(colour, key, stored)


def _without_no_data(values: Samples, key: TiffPage, stored: Samples | None = None) -> Samples:
    """NaN in place of the value that maps and height fields store where they have none."""
    stored = values if stored is None else stored
    no_data = math.nan
    with suppress(ValueError):
        no_data = float(str(key.tags.valueof("GDAL_NODATA")).replace(",", "."))
    if math.isnan(no_data):
        return values
    # The tag is text, which may give the lowest float32 to six figures only.
    rounded = stored.dtype.kind == "f"
    absent = np.isclose(stored, no_data, rtol=1e-5 * rounded, atol=0).all(axis=2, keepdims=True)
    if not absent.any():
        return values
    return np.where(absent, math.nan, values.astype(np.result_type(values, np.float32)))


def _alpha(key: TiffPage) -> list[int]:
    extras = enumerate(key.extrasamples, key.samplesperpixel - len(key.extrasamples))
    return [index for index, kind in extras if kind in _ALPHA and index > 0][:1]


def _invert(samples: Samples, white: int, key: TiffPage) -> Samples:
    if "PhotometricInterpretation" not in key.tags:
        return samples  # Cameras that leave the tag out mean zero to be black.
    if samples.dtype.kind == "f":
        return np.asarray(samples.max(initial=0, where=np.isfinite(samples)) - samples)
    return white - samples if samples.dtype.kind == "u" else ~samples
