"""The planes of one series of TIFF pages."""

import math
from dataclasses import replace

import numpy as np
from tifffile import PHOTOMETRIC, PLANARCONFIG, TiffFrame, TiffPage, TiffPageSeries

from texture_scale.errors import ImageTooLarge
from texture_scale.image.box import Box
from texture_scale.reading.limits import Limits
from texture_scale.reading.raster import Raster, Series
from texture_scale.reading.tiff.metadata import TiffMetadata
from texture_scale.reading.tiff.samples import interpret, sample_sets
from texture_scale.reading.tiff.segments import has_parts, read_layer
from texture_scale.types import Samples

# Enough to tell a grey picture saved as three equal colours from three slices.
_PROBE_PX = 64
_PROBE_LIMITS = Limits(max_pixels=2**21)


def to_series(series: TiffPageSeries, about: TiffMetadata, copies: list[TiffPageSeries]) -> Series:
    """`copies` are small ones that tifffile has not taken for levels of the series."""
    key = series.keyframe
    slices = _holds_slices(series)
    # An LSM's channels are tagged as colours.
    separate = slices or series.kind == "lsm"
    sets = sample_sets(key, separate)
    alike = (len(series), key.shaped[:2], key.samplesperpixel)
    levels = [
        level
        for level in [*series.levels[1:], *copies]
        if (len(level), level.keyframe.shaped[:2], level.keyframe.samplesperpixel) == alike
    ]
    per_page = key.imagedepth * len(sets)

    def raster(index: int, level: TiffPageSeries = series) -> Raster:
        key = level.keyframe
        number, depth, chosen = np.unravel_index(index, (index + 1, key.imagedepth, len(sets)))

        def read(box: Box, limits: Limits) -> Samples:
            stored = _read(level, int(number), int(depth), sets[chosen], box, limits)
            return interpret(stored, key, separate)

        turn = key.tags.valueof("Orientation")
        return Raster(
            key.imagewidth,
            key.imagelength,
            read,
            has_parts(key),
            turn if isinstance(turn, int) else 1,
            about.pixel,
            about.bar_rows,
            lambda: [raster(index, other) for other in levels],
        )

    letter = series.axes[-3].replace("S", "I").replace("Q", "I") if slices else "C"
    axes = _axes(series, [("Z", key.imagedepth), (letter, len(sets))])
    lost = [n for n, page in enumerate(series) if page is None] if series.kind == "ome" else []
    absent = {n * per_page + within for n in lost for within in range(per_page)}
    return Series(raster, replace(about.layout, axes=axes, absent=absent))


def is_ambiguous(series: TiffPageSeries) -> bool:
    """Whether tifffile may have tagged slices as colours, with no word on which they are."""
    return _has_colours_first(series) and not _named_axes(series)


def _has_colours_first(series: TiffPageSeries) -> bool:
    key = series.keyframe
    planar = key.photometric == PHOTOMETRIC.RGB and key.planarconfig == PLANARCONFIG.SEPARATE
    return series.kind == "shaped" and planar


def _named_axes(series: TiffPageSeries) -> bool:
    return '"axes"' in series.keyframe.description


def _holds_slices(series: TiffPageSeries) -> bool:
    if not is_ambiguous(series):
        return _has_colours_first(series) and "S" not in series.axes
    key = series.keyframe
    # Three that are the same make one grey picture either way.
    whole = Box(0, 0, key.imagelength, key.imagewidth)
    top, left = key.imagelength // 2, key.imagewidth // 2
    middle = Box(top, left, top, left).grown(_PROBE_PX // 2).within(whole)
    try:
        probe = _read(series, 0, 0, [0, 1, 2], middle, _PROBE_LIMITS)
    except ImageTooLarge:
        return True
    return not (probe.min() < probe.max() and (probe == probe[..., :1]).all())


def _axes(series: TiffPageSeries, within: list[tuple[str, int]]) -> list[tuple[str, int]]:
    """The axes that run across pages, then those within one page."""
    pages = series.size // series.keyframe.size
    across: list[tuple[str, int]] = []
    for axis, length in zip(series.axes, series.shape, strict=True):
        if math.prod(length for _, length in across) < pages:
            across.append((axis, length))
    if math.prod(length for _, length in across) != pages:
        across = [("I", pages)]
    taken = dict(across)
    return across + [("I" if axis in taken else axis, length) for axis, length in within]


def _read(
    series: TiffPageSeries, number: int, depth: int, wanted: list[int], box: Box, limits: Limits
) -> Samples:
    """(rows, columns, samples) with the `wanted` samples of page `number`."""
    key = series.keyframe
    page: TiffPage | TiffFrame | None
    # Past 4 GB, ImageJ describes the first page only and lays the others end to end.
    page, shift = (key, number * key.nbytes) if series.is_truncated else (series[number], 0)
    if page is None or (shift and not key.is_final):
        raise EOFError("a page is missing")
    if key.shaped[0] > 1:
        limits.check_bytes(box.area * len(wanted) * series.dtype.itemsize)
        return np.dstack([read_layer(page, layer, depth, box, limits, shift) for layer in wanted])
    samples = read_layer(page, 0, depth, box, limits, shift)
    return samples if wanted == list(range(samples.shape[2])) else samples[..., wanted]
