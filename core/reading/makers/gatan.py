"""Gatan DM3 and DM4: a tree of tags, among which are images and their thumbnail."""

import math
import threading
from typing import IO, Any, BinaryIO, cast

import numpy as np
from nionswift_plugin.DM_IO import parse_dm3

from texture_scale.errors import UnsupportedFormat
from texture_scale.reading.limits import DEFAULT_LIMITS
from texture_scale.reading.makers.guarded import StrictFile
from texture_scale.reading.pixels import PixelShape, measured_pixel
from texture_scale.reading.planes import Layout
from texture_scale.reading.raster import Raster, Series, Stack
from texture_scale.reading.stated import length_um, seconds

# The types of sample, by Gatan's numbers. Colours are blue, green, red and an unused alpha.
_TYPES = {1: "i2", 2: "f4", 6: "u1", 7: "i4", 9: "i1", 10: "u2", 11: "u4", 12: "f8", 14: "u1"}
_TYPES |= {8: "4u1", 23: "4u1"}
# The reader keeps the file's version in a global.
_reader_lock = threading.Lock()


def open_gatan(file: IO[bytes]) -> Stack:
    strict = StrictFile(file)
    # It also reads every tag at once, the pixels among them.
    DEFAULT_LIMITS.check_bytes(strict.size)
    with _reader_lock:
        tags = parse_dm3.dm_read_header(cast(BinaryIO, strict))
    thumbnails = {thumbnail["ImageIndex"] for thumbnail in tags.get("Thumbnails", ())}
    images = [image for index, image in enumerate(tags["ImageList"]) if index not in thumbnails]
    return Stack([_series(image["ImageData"], image.get("Name")) for image in images])


def _series(image: dict[str, Any], name: object) -> Series:
    if len(image["Dimensions"]) < 2 or image["DataType"] not in _TYPES:
        variant = "a spectrum" if image["DataType"] in _TYPES else "a Fourier transform"
        raise UnsupportedFormat(f"This Gatan file holds {variant}. Choose the image that gave it.")
    width, height, *across = image["Dimensions"]
    frames = np.frombuffer(image["Data"], np.dtype(_TYPES[image["DataType"]]))
    frames = frames.reshape(math.prod(across), height, width, -1)[..., 2::-1]
    steps = [_step(axis) for axis in image.get("Calibrations", {}).get("Dimension", ())]
    x, y, third = [*steps, *[(math.nan, "")] * 3][:3]
    # Diffraction patterns are in 1/nm, and one axis of a line of spectra is in eV.
    pixel = measured_pixel(length_um(*x), length_um(*y), "gatan")
    pixel = pixel if length_um(*y) > 0 else PixelShape()
    time_s, depth_um = seconds(*third), length_um(*third)
    letter = "I" if len(across) != 1 else "T" if time_s > 0 else "Z" if depth_um > 0 else "I"
    return Series(
        lambda index: Raster(width, height, lambda *_: frames[index], pixel=pixel),
        Layout([(letter, len(frames))], time_step_s=time_s, depth_step_um=depth_um),
        name if isinstance(name, str) else "",
    )


def _step(axis: dict[str, Any]) -> tuple[float, str]:
    return axis.get("Scale", math.nan), "".join(map(chr, axis.get("Units", ())))
