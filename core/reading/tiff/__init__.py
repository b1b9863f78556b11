"""A TIFF's planes: its series, less thumbnails and pyramid levels, by channel, depth and time."""

import gc
import math
from dataclasses import replace
from typing import IO

from tifffile import PHOTOMETRIC, TiffFile, TiffPage, TiffPageSeries

from texture_scale.errors import UnsupportedFormat
from texture_scale.image.picture import MIN_SIDE
from texture_scale.reading.arrays import MOST_CHANNELS, open_array
from texture_scale.reading.formats import CAMERA_RAW
from texture_scale.reading.guard import complaints
from texture_scale.reading.limits import check_plane_count
from texture_scale.reading.raster import Stack
from texture_scale.reading.tiff.metadata import TiffMetadata, describe
from texture_scale.reading.tiff.ome import own_images
from texture_scale.reading.tiff.series import is_ambiguous, to_series

_Described = tuple[TiffPageSeries, TiffMetadata]

# tifffile logs these and carries on, so that a stack would pass for its first plane.
_LOST_PLANES = ("invalid page offset", "corrupted file", "corrupted tag list")
_HEAVY_TAGS_BYTES = 1 << 20
_SIDE_PICTURES = ("thumbnail", "label", "macro", "overview")
_SLICES_OR_COLOURS = (
    "tifffile saves three or four slices as if they were colours. If these are the colours of one "
    "picture, save it with its colours on the last axis."
)


def open_tiff(file: IO[bytes]) -> Stack:
    tiff = _open(file)
    # tifffile's objects refer to each other, and Python judges such garbage by count, not size.
    if sum(tag.valuebytecount for tag in tiff.pages.first.tags) > _HEAVY_TAGS_BYTES:
        gc.collect()
    _refuse_camera_raw(tiff.pages.first)
    xml, images = own_images(tiff, str(getattr(file, "name", "")))
    if xml:
        tiff = _open(file, xml)
    check_plane_count(len(tiff.pages))
    every = [(series, _describe(tiff, series, images)) for series in tiff.series]
    if any(sign in complaint for complaint in complaints() for sign in _LOST_PLANES):
        raise EOFError("pages are missing")
    if _is_sideways(tiff.series[0]):
        return open_array(tiff.series[0].asarray(maxworkers=1))
    main = _main_series(every)
    by_position = len({about.name for _, about in main}) == 1
    fields = []
    for series, about in main:
        # Without metadata, pages of unlike size form series too, but are no more than pages.
        named = series.kind == "ome" or (len(series) > 1 and series.kind != "generic")
        name = (about.position if by_position else "") or about.name
        copies = [s for s in tiff.series if _is_miniature(s, series)] if len(main) == 1 else []
        fields.append(replace(to_series(series, about, copies), name=name if named else None))
    return Stack(fields, _SLICES_OR_COLOURS if is_ambiguous(main[0][0]) else "")


def _open(file: IO[bytes], omexml: str | None = None) -> TiffFile:
    file.seek(0)
    # Metadata can name other files, which must never be opened on its say-so.
    return TiffFile(
        file, name="image", omexml=omexml, _multifile=False, is_mmstack=False, is_ndtiff=False
    )


def _describe(tiff: TiffFile, series: TiffPageSeries, images: list[TiffMetadata]) -> TiffMetadata:
    if series.kind == "ome":
        return images[int(series.name)]
    about = replace(describe(tiff, series.keyframe), name=series.name)
    # XML that does not fit the pages may still be of one mind about their pixels.
    return replace(about, pixel=images[0].pixel) if len({i.pixel for i in images}) == 1 else about


def _is_sideways(series: TiffPageSeries) -> bool:
    """tifffile saves (rows, columns, channels) as a page for each row, unless they are colours."""
    shape, file = series.shape, series.keyframe.parent.filehandle
    if series.kind != "shaped" or len(shape) != 3 or series.keyframe.shape != shape[1:]:
        return False
    return shape[2] <= MOST_CHANNELS < min(shape[:2]) and series.nbytes <= file.size


def _refuse_camera_raw(first: TiffPage) -> None:
    """DNG, NEF and ARW files are TIFFs whose first page is only a preview."""
    pages = [first, *(first.pages or [])[:8]]
    sensor = (PHOTOMETRIC.CFA, PHOTOMETRIC.LINEAR_RAW)
    if first.is_dng or any(page.keyframe and page.keyframe.photometric in sensor for page in pages):
        raise UnsupportedFormat(CAMERA_RAW)


def _size(series: TiffPageSeries) -> tuple[int, int]:
    return series.keyframe.imagewidth, series.keyframe.imagelength


def _is_miniature(series: TiffPageSeries, full: TiffPageSeries) -> bool:
    """Thumbnails are often not marked as such."""
    (width, height), (full_width, full_height) = _size(series), _size(full)
    return 4 * width <= full_width and abs(height - width * full_height / full_width) <= 1


def _main_series(every: list[_Described]) -> list[_Described]:
    largest = max(every, key=lambda pair: math.prod(_size(pair[0])))

    def is_side_picture(series: TiffPageSeries, about: TiffMetadata) -> bool:
        return _size(series) != _size(largest[0]) and (
            _is_miniature(series, largest[0])
            or min(_size(series)) < MIN_SIDE
            or series.keyframe.is_reduced
            or about.name.lower().removesuffix(" image") in _SIDE_PICTURES
        )

    main = [pair for pair in every if not (is_side_picture(*pair) or pair[0].keyframe.is_mask)]
    return main or [largest]
