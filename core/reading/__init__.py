"""The one loader: any supported image becomes a grey, upright `Picture` with square pixels."""

import io
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO, Any

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from texture_scale.errors import UnreadableImage, UnsupportedFormat
from texture_scale.image.frame import resample
from texture_scale.image.picture import Picture
from texture_scale.reading.arrays import open_array
from texture_scale.reading.cutout import solid_square
from texture_scale.reading.formats import identify
from texture_scale.reading.grey import to_grey
from texture_scale.reading.guard import decoding
from texture_scale.reading.limits import DEFAULT_LIMITS, Limits
from texture_scale.reading.pillow import open_pillow, untouched_file
from texture_scale.reading.planes import Plane, numbered_planes, plane_index
from texture_scale.reading.raster import Raster, Stack
from texture_scale.types import Samples
from texture_scale.units import parse_pixel_size

__all__ = ["ImageLike", "Limits", "OpenImage", "Plane", "list_planes", "load", "open_image"]

_Undecoded = str | os.PathLike[str] | bytes | IO[bytes] | Image.Image | NDArray[Any]
ImageLike = _Undecoded | Picture

# For each EXIF orientation, OpenCV's code for the flip that follows any transposition.
_FLIPS = {2: 1, 3: -1, 4: 0, 6: 1, 7: -1, 8: 0}
_TRANSPOSED = (5, 6, 7, 8)


def load(
    image: ImageLike,
    page: int | None = None,
    pixel_size: str | float | None = None,
    limits: Limits = DEFAULT_LIMITS,
) -> Picture:
    """Decode one plane of a path, bytes, binary file, Pillow image or array.

    `page` counts from 1, and a stack needs it. `pixel_size` is a pixel's width, as text with a
    unit or a number of micrometres, and overrides the file's. A `Picture` passes through.
    """
    pixel_size_um = None if pixel_size is None else parse_pixel_size(pixel_size)
    if not isinstance(image, Picture):
        with open_image(image) as opened:
            image = opened.load(page, limits)
    if pixel_size_um is None:
        return image
    return replace(image, pixel_size_um=pixel_size_um, pixel_size_source="given")


def list_planes(image: ImageLike) -> list[Plane]:
    """The planes that `page` can choose from, without decoding any."""
    if isinstance(image, Picture):
        return numbered_planes()
    with open_image(image) as opened:
        return opened.planes


@dataclass(frozen=True)
class OpenImage:
    """An image whose header has been read, from which planes can be loaded one after another."""

    _kind: str
    _stack: Stack

    @property
    def planes(self) -> list[Plane]:
        return self._stack.planes

    def load(self, page: int | None = None, limits: Limits = DEFAULT_LIMITS) -> Picture:
        index = plane_index(self.planes, page)
        with decoding(self._kind):
            return _picture(self._stack.decode(index, limits), limits)


@contextmanager
def open_image(image: _Undecoded) -> Iterator[OpenImage]:
    with ExitStack() as cleanup:
        if isinstance(image, Image.Image):
            image = untouched_file(image) or image
        if isinstance(image, np.ndarray):
            yield OpenImage("array", open_array(image))
            return
        with decoding("image"):
            if isinstance(image, Image.Image):
                kind, stack = "image", open_pillow(image)
            else:
                file = _binary_file(image, cleanup)
                name, open_format = identify(file)
                with decoding(kind := f"{name} file"):
                    stack = open_format(file)
        yield OpenImage(kind, stack)


def _binary_file(image: object, cleanup: ExitStack) -> IO[bytes]:
    if isinstance(image, bytes | bytearray | memoryview):
        return io.BytesIO(image)
    file: Any = image
    if isinstance(image, str | os.PathLike):
        try:
            file = cleanup.enter_context(Path(image).expanduser().open("rb"))
        except (OSError, ValueError) as error:
            cause = getattr(error, "strerror", None) or error
            raise UnreadableImage(f"The file cannot be opened: {cause}. Check its path.") from error
    if isinstance(file, io.TextIOBase) or not hasattr(file, "read"):
        raise UnsupportedFormat(
            f"A {type(image).__name__} is not an image. Give a path, bytes, a file opened in "
            "binary mode, a Pillow image or a NumPy array."
        )
    return file if hasattr(file, "seekable") and file.seekable() else io.BytesIO(file.read())


def _picture(raster: Raster, limits: Limits) -> Picture:
    # A stream's real size can differ from the one in its container's header.
    limits.check(raster.samples.shape[1], raster.samples.shape[0])
    grey, gaps = to_grey(raster.samples)
    grey = _upright(grey, raster.orientation)
    pixel = raster.calibration
    if raster.orientation in _TRANSPOSED:
        pixel = pixel.transposed()
    height, width = grey.shape
    rows = round(height * pixel.aspect)
    if rows != height:
        replace(limits, max_side=None).check(width, rows, "With its pixels made square, the image")
        grey = resample(grey, width, rows)
    picture = Picture(grey, width, height, pixel.width_um, pixel.source, limits.min_side)
    if gaps is None:
        return picture
    gaps = _upright(gaps, raster.orientation)
    return replace(picture, solid_square=solid_square(picture, gaps))


def _upright(grey: Samples, orientation: int) -> Samples:
    if orientation in _TRANSPOSED:
        grey = np.asarray(cv2.transpose(grey))
    if orientation in _FLIPS:
        cv2.flip(grey, _FLIPS[orientation], dst=grey)
    return grey
