"""Zeiss CZI: scenes, each a set of planes, each one block of pixels or a mosaic of them."""

import math
from collections import defaultdict
from dataclasses import dataclass, replace
from typing import IO, Any
from xml.etree import ElementTree

import czifile
import imagecodecs
import numpy as np
from tifffile import FileHandle

from texture_scale.errors import UnsupportedFormat
from texture_scale.image.box import Box
from texture_scale.reading.formats import FROM_FIJI
from texture_scale.reading.limits import Limits, check_plane_count
from texture_scale.reading.makers.guarded import StrictFile, check_jpeg_xr
from texture_scale.reading.parts import paste
from texture_scale.reading.pixels import UM_PER_METRE, PixelShape, measured_pixel
from texture_scale.reading.planes import Layout
from texture_scale.reading.raster import Raster, Series, Stack
from texture_scale.reading.stated import number
from texture_scale.types import Samples

_PLAIN, _JPEG, _LZW, _JPEG_XR, _ZSTD, _ZSTD_WITH_HEADER = 0, 1, 2, 4, 5, 6
# That header, when it says that all low bytes come before all high ones.
_BYTES_APART = b"\3\1\1"


@dataclass(frozen=True)
class _Block:
    """`at` is its place along every axis but X and Y. M counts the tiles of a mosaic."""

    entry: Any
    box: Box
    at: dict[str, int]


def open_czi(file: IO[bytes]) -> Stack:
    handle = FileHandle(StrictFile(file))  # type: ignore[arg-type]

    # Given a wrong position, czifile.CziFile would search the file, and may never finish.
    def segment(kind: str, position: int) -> Any:
        found = czifile.Segment(handle, position)
        if found.sid != f"ZISRAW{kind}":
            raise ValueError("a segment is not where the header says")
        return found.data()

    header = segment("FILE", 0)
    entries = segment("DIRECTORY", header.directory_position).entries
    if header.file_part or any(entry.file_part for entry in entries):
        raise _unsupported("is one of several files that hold an image between them")
    root = ElementTree.fromstring(segment("METADATA", header.metadata_position).data().rstrip("\0"))
    times = b""
    if header.attachment_directory_position:
        for entry in segment("ATTDIR", header.attachment_directory_position):
            if entry.name == "TimeStamps":
                # They follow their own size and count.
                times = segment("ATTACH", entry.file_position).data(raw=True)[8:]
    pixel, layout = _describe(root, np.frombuffer(times, "<f8", len(times) // 8))

    scenes: dict[int, list[_Block]] = defaultdict(list)
    # The other entries are a pyramid's levels.
    for block in (_block(entry) for entry in entries if entry.stored_shape == entry.shape):
        scenes[block.at.get("S", 0)].append(block)
    if entries and not scenes:
        raise _unsupported("holds only resampled pixels, as a PALM rendering does")
    names = {s.get("Index"): s.get("Name") for s in root.iterfind(".//Dimensions/S/Scenes/Scene")}
    return Stack(
        [
            replace(_scene(blocks, pixel, layout), name=names.get(str(s)) or f"scene {s + 1}")
            for s, blocks in sorted(scenes.items())
        ]
    )


def _unsupported(variant: str) -> UnsupportedFormat:
    return UnsupportedFormat(f"This CZI file {variant}, which cannot be read. {FROM_FIJI}")


def _describe(root: ElementTree.Element, stamps: Samples) -> tuple[PixelShape, Layout]:
    width_um, height_um, depth_um = (
        number(root.findtext(f".//Scaling/Items/Distance[@Id='{axis}']/Value")) * UM_PER_METRE
        for axis in "XYZ"
    )
    channels = root.iterfind(".//Information/Image/Dimensions/Channels/Channel")
    layout = Layout(
        channels=[channel.get("Name") or channel.findtext("Fluor", "") for channel in channels],
        times_s=(stamps - stamps[:1]).tolist(),
        time_step_s=number(root.findtext(".//Dimensions/T/Positions/Interval/Increment")),
        depth_step_um=depth_um,
    )
    return measured_pixel(width_um, height_um, "zeiss"), layout


def _block(entry: Any) -> _Block:
    dimensions = {d.dimension: d for d in entry.dimension_entries}
    x, y = dimensions.pop("X"), dimensions.pop("Y")
    if any(d.size > 1 for axis, d in dimensions.items() if axis != "M"):
        raise _unsupported("keeps several planes in one block, as a line scan does")
    if min(x.size, y.size) < 1:
        raise ValueError("a block has no area")
    box = Box(y.start, x.start, y.start + y.size, x.start + x.size)
    return _Block(entry, box, {axis: d.start for axis, d in dimensions.items()})


def _scene(blocks: list[_Block], pixel: PixelShape, layout: Layout) -> Series:
    others = sorted({axis for block in blocks for axis in block.at} - set("SMTZC"))
    values = {axis: sorted({b.at.get(axis, 0) for b in blocks}) for axis in [*others, *"TZC"]}
    shape = [len(taken) for taken in values.values()]
    check_plane_count(math.prod(shape))
    ranks = {axis: {value: i for i, value in enumerate(taken)} for axis, taken in values.items()}
    planes: dict[int, list[_Block]] = defaultdict(list)
    for block in sorted(blocks, key=lambda block: block.at.get("M", 0)):
        place = [rank[block.at.get(axis, 0)] for axis, rank in ranks.items()]
        planes[int(np.ravel_multi_index(place, shape))].append(block)

    def raster(index: int) -> Raster:
        tiles = planes[index]
        tops, lefts, bottoms, rights = zip(*(tile.box for tile in tiles), strict=True)
        top, left = min(tops), min(lefts)

        def read(box: Box, limits: Limits) -> Samples:
            return _mosaic(tiles, box.moved(top, left), limits)

        return Raster(max(rights) - left, max(bottoms) - top, read, len(tiles) > 1, pixel=pixel)

    # Only C, Z and T mean to others what they do to Zeiss.
    axes = [(axis if axis in "CZT" else "I", len(taken)) for axis, taken in values.items()]
    names = ["".join(layout.channels[c : c + 1]) for c in values["C"]]
    absent = set(range(math.prod(shape))) - set(planes)
    return Series(raster, replace(layout, axes=axes, channels=names, absent=absent))


def _mosaic(tiles: list[_Block], box: Box, limits: Limits) -> Samples:
    """Later tiles cover earlier ones, as in ZEN. What none covers is NaN."""
    if len(tiles) == 1:
        return _decode(tiles[0], limits)
    stored = np.dtype(tiles[0].entry.dtype)
    count = 3 if stored.shape else 1
    touched = [tile for tile in tiles if tile.box.within(box).area]
    covered = np.zeros(box.shape, bool)
    for tile in touched:
        covered[tile.box.within(box).relative_to(box).slices] = True
    dtype = stored.base if covered.all() else np.result_type(stored.base, np.float32)
    limits.check_bytes(box.area * count * dtype.itemsize)
    limits.check_bytes(sum(tile.box.area for tile in touched) * stored.itemsize // 4)
    samples = np.full((*box.shape, count), math.nan if dtype.kind == "f" else 0, dtype)
    for tile in touched:
        paste(samples, box, _decode(tile, limits), tile.box)
    return samples


def _decode(block: _Block, limits: Limits) -> Samples:
    """Every decoder is given the size to expect, which czifile would not do."""
    if "F" in block.entry.dtype:
        raise _unsupported("holds complex numbers")
    stored, compression = np.dtype(block.entry.dtype), block.entry.compression
    size = block.box.area * stored.itemsize
    limits.check_bytes(size)
    segment = block.entry.data_segment()
    if not isinstance(segment, czifile.SubBlockSegment):
        raise ValueError("a block is not where the directory says")
    data = segment.data(raw=True)
    if compression == _JPEG_XR:
        check_jpeg_xr(data)
    if compression in (_JPEG, _JPEG_XR):
        out = np.empty(block.box.shape, stored)
        decode = imagecodecs.jpeg8_decode if compression == _JPEG else imagecodecs.jpegxr_decode
        return np.atleast_3d(decode(data, out=out))[..., :3]
    if compression == _LZW:
        data = imagecodecs.lzw_decode(data, out=size)
    elif compression == _ZSTD:
        data = imagecodecs.zstd_decode(data, out=size)
    elif compression == _ZSTD_WITH_HEADER:
        apart = data.startswith(_BYTES_APART)
        data = imagecodecs.zstd_decode(data[data[0] :], out=size)
        data = np.frombuffer(data, np.uint8).reshape(2, -1).T.tobytes() if apart else data
    elif compression != _PLAIN:
        raise _unsupported(f"has compression number {compression}")
    samples = np.frombuffer(data, stored, block.box.area).reshape(*block.box.shape, -1)
    # Colours are stored as blue, green, red, and perhaps an unused alpha.
    return samples[..., 2::-1]
