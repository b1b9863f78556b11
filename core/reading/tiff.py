"""A TIFF's planes: its series, less thumbnails and pyramid levels, by channel, depth and time."""

import math
from typing import IO

from tifffile import PHOTOMETRIC, TiffFile, TiffPage, TiffPageSeries

from texture_scale.errors import UnreadableImage, UnsupportedFormat
from texture_scale.image.picture import MIN_SIDE
from texture_scale.reading.formats import CAMERA_RAW
from texture_scale.reading.guard import complaints
from texture_scale.reading.limits import Limits, check_plane_count
from texture_scale.reading.planes import Plane, plane_grid
from texture_scale.reading.raster import Raster, Stack
from texture_scale.reading.tiff_metadata import describe, ome_images
from texture_scale.reading.tiff_samples import channel_count, check_page, interpret
from texture_scale.types import Samples

# tifffile logs these and carries on, so that a stack would pass for its first plane.
_LOST_PLANES = ("invalid page offset", "corrupted file", "corrupted tag list")
_SIDE_PICTURES = ("thumbnail", "label", "macro", "overview")


def open_tiff(file: IO[bytes]) -> Stack:
    # Metadata can name other files, which must never be opened on its say-so.
    tiff = TiffFile(file, name="image", _multifile=False, is_mmstack=False, is_ndtiff=False)
    _refuse_camera_raw(tiff.pages.first)
    check_plane_count(len(tiff.pages))
    ome = ome_images(tiff)
    check_plane_count(sum(image.plane_count for image in ome))
    pictures = _main_series(tiff.series)
    if any(sign in complaint for complaint in complaints() for sign in _LOST_PLANES):
        raise EOFError("pages are missing")

    planes: list[Plane] = []
    places = []
    for number, series in enumerate(pictures, 1):
        about = describe(tiff, ome, tiff.series.index(series))
        axes = _axes(series)
        # Without metadata, pages of unlike size form series too, but are no more than pages.
        named = len(pictures) > 1 and (series.kind == "ome" or len(series) > 1)
        name = (series.name or str(number)) if named and series.kind != "generic" else None
        grid = plane_grid(axes, about.channels, name, first_page=len(planes) + 1)
        planes += grid
        places += [(series, about.calibration, index) for index in range(len(grid))]

    def decode(index: int, limits: Limits) -> Raster:
        series, calibration, place = places[index]
        key = series.keyframe
        limits.check(key.imagewidth, key.imagelength)
        place, channel = divmod(place, channel_count(key))
        place, depth = divmod(place, key.imagedepth)
        stored = _read_page(series, place, limits).reshape(key.shaped)[:, depth]
        samples = stored[0] if len(stored) == 1 else stored[..., 0].transpose(1, 2, 0)
        turn = key.tags.valueof("Orientation")
        return Raster(
            interpret(samples, key, channel), turn if isinstance(turn, int) else 1, calibration
        )

    return Stack(planes, decode)


def _refuse_camera_raw(first: TiffPage) -> None:
    """DNG, NEF and ARW files are TIFFs whose first page is only a preview."""
    pages = [first, *(first.pages or [])[:8]]
    sensor = (PHOTOMETRIC.CFA, PHOTOMETRIC.LINEAR_RAW)
    if first.is_dng or any(page.keyframe and page.keyframe.photometric in sensor for page in pages):
        raise UnsupportedFormat(CAMERA_RAW)


def _main_series(every: list[TiffPageSeries]) -> list[TiffPageSeries]:
    def size(series: TiffPageSeries) -> tuple[int, int]:
        return series.keyframe.imagewidth, series.keyframe.imagelength

    largest = max(every, key=lambda series: math.prod(size(series)))
    full_width, full_height = size(largest)

    def is_side_picture(series: TiffPageSeries) -> bool:
        width, height = size(series)
        # Thumbnails are often not marked as such.
        miniature = 4 * width <= full_width and abs(height - width * full_height / full_width) <= 1
        return size(series) != size(largest) and (
            miniature
            or min(width, height) < MIN_SIDE
            or series.keyframe.is_reduced
            or series.name.lower().removesuffix(" image") in _SIDE_PICTURES
        )

    return [s for s in every if not (is_side_picture(s) or s.keyframe.is_mask)] or [largest]


def _axes(series: TiffPageSeries) -> list[tuple[str, int]]:
    """The axes that run across pages, then those within one page."""
    key = series.keyframe
    pages = series.size // key.size
    across: list[tuple[str, int]] = []
    for axis, length in zip(series.axes, series.shape, strict=True):
        if math.prod(length for _, length in across) < pages:
            across.append((axis, length))
    if math.prod(length for _, length in across) != pages:
        across = [("I", pages)]
    within = [("Z", key.imagedepth), ("C", channel_count(key))]
    taken = dict(across)
    return across + [("I" if axis in taken else axis, length) for axis, length in within]


def _read_page(series: TiffPageSeries, index: int, limits: Limits) -> Samples:
    key, file = series.keyframe, series.keyframe.parent.filehandle
    if series.is_truncated and series.dataoffset is not None:
        # Past 4 GB, ImageJ describes the first page only and lays the others end to end.
        check_page(key, limits)
        dtype = series.keyframe.parent.byteorder + series.dtype.char
        file.seek(series.dataoffset + index * key.nbytes)
        return file.read_array(dtype, key.size)
    page = series[index]
    if page is None:
        raise UnreadableImage(
            "The file's metadata lists this plane, but its pixels are not in the file. "
            "Choose another page."
        )
    check_page(page, limits)
    return page.asarray(maxworkers=1)
