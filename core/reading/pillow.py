"""The formats that Pillow reads at full precision, and images that are already Pillow's.

Files go straight to the one plugin that their signature calls for. `Image.open` would try
others, and apply its own process-wide pixel limit in place of ours.
"""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import IO

import numpy as np
from PIL import ExifTags, Image

from texture_scale.image.box import Box
from texture_scale.reading.limits import Limits
from texture_scale.reading.palettes import look_up
from texture_scale.reading.pixels import PixelShape, printed_pixel
from texture_scale.reading.planes import Layout
from texture_scale.reading.raster import Raster, Series, Stack, single
from texture_scale.types import Samples

_PLAIN_MODES = ("1", "L", "LA", "I", "F", "RGB", "RGBA")


def open_jpeg(file: IO[bytes]) -> Stack:
    import imagecodecs
    from PIL.JpegImagePlugin import JpegImageFile

    # Of a phone's MPO this reads the photograph, and not the previews or depth maps after it.
    image = JpegImageFile(file)
    scan_start = file.tell()

    def read(*_: object) -> Samples:
        file.seek(0)
        data = file.read()
        # libjpeg would decode the zeros that pad an unfinished download as if they were picture.
        if data.rfind(b"\xff\xd9") < scan_start:
            raise EOFError("no end-of-image marker")
        # Pillow knows each writer's habits with CMYK, but takes two more copies to make an array.
        return _samples(image) if image.mode == "CMYK" else imagecodecs.jpeg8_decode(data)

    return single(_raster(image, read))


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
    if count == 1:
        return single(_raster(image, lambda *_: _samples(image, still=True)))

    def raster(index: int) -> Raster:
        def read(_: Box, limits: Limits) -> Samples:
            if index < image.tell():
                image.seek(0)
            # A frame is drawn over those before it, and any of them may enlarge the canvas.
            for frame in range(image.tell() + 1, index + 1):
                image.seek(frame)
                limits.check_pixels(*image.size)
            return _samples(image)

        return replace(first, read=read)

    def rewind() -> None:
        with suppress(Exception):  # Loading has reported any damage.
            image.seek(0)

    first = _raster(image, lambda *_: _samples(image))
    return Stack([Series(raster, Layout([("I", count)]))], close=rewind)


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


def _raster(image: Image.Image, read: Callable[[Box, Limits], Samples]) -> Raster:
    # Pillow decodes a whole PNG to look for EXIF, which must wait for the limits' check.
    unread_png = image.format == "PNG" and getattr(image, "tile", None)
    turn = 1 if unread_png and "exif" not in image.info else orientation(image.getexif)
    return Raster(*image.size, read, orientation=turn, pixel=_pixel(image))


def _pixel(image: Image.Image) -> PixelShape:
    with suppress(Exception):  # As for EXIF.
        if tags := getattr(image, "tag_v2", None):
            from texture_scale.reading.tiff.metadata import pixel_of_pillow_tags

            pixel = pixel_of_pillow_tags(tags)
            # Pillow turns a TIFF upright as it loads, but keeps its resolution as it was.
            stored = tags[ExifTags.Base.ImageWidth], tags[ExifTags.Base.ImageLength]
            return pixel.transposed() if image.size != stored else pixel
        unitless = image.info.get("jfif_unit") == 0 and image.info["jfif_density"]
        if image.info.get("aspect") or (unitless and unitless[0] != unitless[1]):
            across, down = image.info.get("aspect", unitless)
            return printed_pixel(across, down, per_inch=False)
        across, down = map(float, image.info["dpi"])
        exif = image.getexif().get_ifd(ExifTags.IFD.Exif) if "exif" in image.info else {}
        # A camera's dpi says nothing of its subject.
        return printed_pixel(across, down, per_inch=ExifTags.Base.FNumber not in exif)
    return PixelShape()


def _samples(image: Image.Image, still: bool = False) -> Samples:
    if image.mode == "LAB":
        return np.asarray(image.getchannel(0))
    plain = "transparency" not in image.info
    if image.mode.startswith("I;16") or (image.mode in _PLAIN_MODES and plain):
        return np.asarray(image)
    if image.mode == "La":
        return np.asarray(image.convert("LA"))
    # Later frames of an animation come as colours, and the first must match them.
    if image.mode == "P" and still and not image.has_transparency_data:
        table = np.zeros((256, 3), np.uint8)
        colours = image.getpalette() or []
        table.flat[: len(colours)] = colours
        return look_up(np.asarray(image), table)
    return np.asarray(image.convert("RGBA" if image.has_transparency_data else "RGB"))
