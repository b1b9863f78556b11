"""Leica LIF: a project of images, each with axes of its own."""

import math
from typing import IO

import liffile
import numpy as np

from texture_scale.errors import UnsupportedFormat
from texture_scale.image.box import Box
from texture_scale.reading.limits import Limits, check_plane_count
from texture_scale.reading.makers.guarded import StrictFile
from texture_scale.reading.pixels import measured_pixel
from texture_scale.reading.planes import Layout
from texture_scale.reading.raster import Raster, Series, Stack
from texture_scale.reading.stated import length_um, number, seconds
from texture_scale.types import Samples

_EXPORT = "In LAS X, export the images as TIFF."
_DESCRIPTION = "./Data/Image/ImageDescription"
# Leica's numbers for the axes that have a unit. The last two are emission and excitation.
_AXIS_IDS = {"X": 1, "Y": 2, "Z": 3, "T": 4, "λ": 5, "Λ": 9}


def open_lif(file: IO[bytes]) -> Stack:
    size = StrictFile(file).size
    project = liffile.LifFile(file)
    # liffile would open whichever files these name.
    if project.xml_element.find("./Element/Children/Reference") is not None:
        raise UnsupportedFormat(f"This Leica project keeps its images in other files. {_EXPORT}")
    images = [image for image in project.images if isinstance(image, liffile.LifImage)]
    if any(image.memory_block.offset + image.memory_block.size > size for image in images):
        raise EOFError("an image ends after the file does")
    images = [image for image in images if image.memory_block.size and _rows_axis(image)]
    if len(project.images) and not images:
        raise UnsupportedFormat(
            f"This LIF file holds only lifetime (FLIM) data, line scans or spectra. {_EXPORT}"
        )
    return Stack([_series(image) for image in images])


def _rows_axis(image: liffile.LifImage) -> str | None:
    """A confocal microscope can also scan a vertical section."""
    return next((axis for axis in "YZ" if {axis, "X"} <= set(image.sizes)), None)


def _series(image: liffile.LifImage) -> Series:
    rows = _rows_axis(image) or "Y"
    within = tuple(axis for axis in (rows, "X", "S") if axis in image.sizes)
    across = {axis: size for axis, size in image.sizes.items() if axis not in within}
    check_plane_count(math.prod(across.values()))
    pixel = measured_pixel(length_um(*_step(image, "X")), length_um(*_step(image, rows)), "leica")

    def raster(index: int) -> Raster:
        at = dict(zip(across, map(int, np.unravel_index(index, [*across.values()])), strict=True))

        def read(_: Box, limits: Limits) -> Samples:
            # One frame can be read alone unless its rows are padded, or shared between channels.
            if image.frames.frame_dims == within and image.nbytes == image.memory_block.size:
                return image.frame(**at)  # type: ignore[arg-type]
            limits.check_bytes(max(image.nbytes, image.memory_block.size))
            return image.asarray()[tuple(at.get(axis, slice(None)) for axis in image.dims)]

        return Raster(image.sizes["X"], image.sizes[rows], read, pixel=pixel)

    channel_axis = next((axis for axis in "CλΛ" if axis in across), "C")
    letters = {channel_axis: "C", "Z": "Z", "T": "T", "M": "M"}
    layout = Layout(
        axes=[(letters.get(axis, "I"), size) for axis, size in across.items()],
        channels=_channels(image, channel_axis) if channel_axis in across else (),
        time_step_s=seconds(*_step(image, "T")),
        depth_step_um=length_um(*_step(image, "Z")),
    )
    return Series(raster, layout, image.path)


def _step(image: liffile.LifImage, axis: str) -> tuple[float, str]:
    """An axis's length runs from the centre of its first element to that of its last."""
    path = f"{_DESCRIPTION}/Dimensions/DimensionDescription[@DimID='{_AXIS_IDS[axis]}']"
    dimension = image.xml_element.find(path)
    if dimension is None or axis not in image.sizes:
        return math.nan, ""
    return abs(number(dimension.get("Length"))) / (image.sizes[axis] - 1), dimension.get("Unit", "")


def _channels(image: liffile.LifImage, axis: str) -> list[str]:
    if axis != "C":
        return [f"{metres * 1e9:.4g} nm" for metres in image.coords.get(axis, ())]
    channels = image.xml_element.findall(f"{_DESCRIPTION}/Channels/ChannelDescription")
    # Leica names a channel only by the colour in which it is shown.
    return [c.get("LUTName", "") for c in channels] if len(channels) == image.sizes["C"] else []
