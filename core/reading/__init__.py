"""The one loader: any supported image becomes an upright `Picture` with square pixels."""

import io
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from texture_scale.errors import UnreadableImage, UnsupportedFormat
from texture_scale.image.picture import Picture
from texture_scale.image.region import RegionLike
from texture_scale.reading.arrays import open_array
from texture_scale.reading.formats import identify, is_image_folder
from texture_scale.reading.guard import decoding
from texture_scale.reading.limits import DEFAULT_LIMITS, Limits
from texture_scale.reading.opened import OpenImage, OpenPicture
from texture_scale.reading.pillow import open_pillow, untouched_file
from texture_scale.reading.planes import Plane
from texture_scale.reading.raster import Stack
from texture_scale.units import parse_pixel_size

__all__ = ["ImageLike", "Limits", "OpenImage", "Plane", "list_planes", "load", "open_image"]

ImageLike = str | os.PathLike[str] | bytes | IO[bytes] | Image.Image | NDArray[Any] | Picture


def load(
    image: ImageLike,
    page: int | None = None,
    pixel_size: str | float | None = None,
    limits: Limits = DEFAULT_LIMITS,
    region: RegionLike | None = None,
) -> Picture:
    """Decode one plane of a path, bytes, binary file, Pillow image or array.

    `page` counts from 1, and a stack needs it. `pixel_size` is a pixel's width, as text with a
    unit or a number of micrometres, and overrides the file's. With `region`, the picture need
    hold no more than that: see `OpenImage.load`. A `Picture` passes through.
    """
    pixel_size_um = None if pixel_size is None else parse_pixel_size(pixel_size)
    with open_image(image) as opened:
        picture = opened.load(page, limits, region)
    if pixel_size_um is None:
        return picture
    return replace(picture, pixel_size_um=pixel_size_um, pixel_size_source="given")


def list_planes(image: ImageLike) -> list[Plane]:
    """The planes that `page` can choose from, without decoding any."""
    with open_image(image) as opened:
        return opened.planes


@contextmanager
def open_image(image: ImageLike) -> Iterator[OpenImage]:
    """Read an image's header once, to load several planes or regions."""
    if isinstance(image, Picture):
        yield OpenPicture(image)
        return
    with ExitStack() as cleanup:
        with decoding("image"):
            kind, stack = _open(image, cleanup)
        cleanup.callback(stack.close)
        with decoding(kind):
            opened = OpenImage(kind, stack)
        yield opened


def _open(image: object, cleanup: ExitStack) -> tuple[str, Stack]:
    if isinstance(image, Image.Image):
        image = untouched_file(image) or image
    if isinstance(image, Image.Image):
        return "image", open_pillow(image)
    if isinstance(image, np.ndarray):
        return "array", open_array(image)
    if isinstance(image, str | os.PathLike) and is_image_folder(Path(image).expanduser()):
        from texture_scale.reading.makers.ome_zarr import open_folder

        with decoding(kind := "OME-Zarr folder"):
            return kind, open_folder(Path(image).expanduser())
    file = _binary_file(image, cleanup)
    name, open_format = identify(file)
    with decoding(kind := f"{name} file"):
        return kind, open_format(file)


def _binary_file(image: object, cleanup: ExitStack) -> IO[bytes]:
    # Readers' objects refer to each other, so only closing frees an upload at once.
    if isinstance(image, bytes | bytearray | memoryview):
        return cleanup.enter_context(io.BytesIO(image))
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
    seekable = hasattr(file, "seekable") and file.seekable()
    return file if seekable else cleanup.enter_context(io.BytesIO(file.read()))
