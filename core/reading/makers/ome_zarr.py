"""OME-Zarr, as a folder or a zip: one image, a list of them, or a plate's wells."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import chain, count, takewhile
from pathlib import Path
from typing import IO, Any

import numpy as np
import zarr
from zarr.abc.store import Store
from zarr.storage import LocalStore

from texture_scale.errors import UnsupportedFormat
from texture_scale.image.box import Box
from texture_scale.reading.limits import Limits, check_plane_count
from texture_scale.reading.makers.zipped_zarr import ZippedZarr
from texture_scale.reading.pixels import PixelShape, measured_pixel
from texture_scale.reading.planes import Layout
from texture_scale.reading.raster import Raster, Series, Stack
from texture_scale.reading.stated import length_um, seconds
from texture_scale.types import Samples

_CONVERT = "Save it as OME-Zarr with Blosc, Zstandard or gzip, or as TIFF."
# A file names its own codecs, and some that Zarr offers, such as pickle, run what they are given.
_CODECS = {"blosc", "zstd", "gzip", "zlib", "bytes", "transpose", "sharding_indexed", "crc32c"}
# Zarr's default.
_CHUNKS_AT_ONCE = 10
# As a number of bytes to decode. It lets a plane be in chunks as small as 64 px.
_LEAST_CHUNK_COST = 64 * 64 * 8
# Before version 0.3, every image had these.
_FIVE_AXES = tuple("tczyx")
_LETTERS = {"t": "T", "time": "T", "c": "C", "channel": "C", "z": "Z"}


def open_folder(folder: Path) -> Stack:
    return _open(LocalStore(folder, read_only=True))


def open_zip(file: IO[bytes]) -> Stack:
    return _open(ZippedZarr(file))


def _open(store: Store) -> Stack:
    root = zarr.open(store, mode="r")
    fields: list[Series] = []
    for name, group in _images(root) if isinstance(root, zarr.Group) else ():
        fields.append(_series(name, group))
        check_plane_count(len(fields))
    if not fields:
        raise UnsupportedFormat(
            "This Zarr has no OME metadata at its top to say which arrays are images. "
            f"Choose the folder of one image. Otherwise: {_CONVERT}"
        )
    return Stack(fields)


def _ome(group: zarr.Group) -> Any:
    """Version 0.5 moved the metadata under a key of its own."""
    return group.attrs.get("ome", dict(group.attrs))


def _images(group: zarr.Group) -> Iterator[tuple[str, zarr.Group]]:
    about = _ome(group)
    if "multiscales" in about:
        yield group.path, group
        return
    listed = about.get("plate", {}).get("wells") or about.get("well", {}).get("images")
    if listed:
        paths = list(dict.fromkeys(child["path"] for child in listed))
    else:
        numbered = "bioformats2raw.layout" in about
        paths = list(takewhile(lambda path: numbered and path in group, map(str, count())))
    for child in map(group.__getitem__, paths):
        if isinstance(child, zarr.Group) and child.path != group.path:
            yield from _images(child)


def _series(name: str, group: zarr.Group) -> Series:
    about = _ome(group)
    pyramid = about["multiscales"][0]
    axes = [{"name": a} if isinstance(a, str) else a for a in pyramid.get("axes", _FIVE_AXES)]
    names = [axis["name"].lower() for axis in axes]
    base, *reduced = pyramid["datasets"]
    scales = _scales(base, len(axes)) * _scales(pyramid, len(axes))
    letters = [
        _LETTERS.get(a.get("type", "")) or _LETTERS.get(n, "I")
        for a, n in zip(axes, names, strict=True)
    ]
    steps = [(scale, axis.get("unit")) for scale, axis in zip(scales, axes, strict=True)]
    if {"x", "y"} & set(names[:-2]) or names[-1] == "y":
        raise UnsupportedFormat(f"This OME-Zarr's axes do not end with y and x. {_CONVERT}")
    pixel = measured_pixel(length_um(*steps[-1]), length_um(*steps[-2]), "ome")
    full = _array(group, base)

    def raster(index: int) -> Raster:
        at = tuple(map(int, np.unravel_index(index, full.shape[:-2])))

        def levels() -> list[Raster]:
            arrays = (_array(group, level) for level in reduced)
            return [_raster(a, at, pixel) for a in arrays if a.shape[:-2] == full.shape[:-2]]

        return replace(_raster(full, at, pixel), reduced=levels)

    by_letter = dict(zip(letters[:-2], steps, strict=False))
    layout = Layout(
        axes=list(zip(letters[:-2], full.shape[:-2], strict=True)),
        channels=[str(c.get("label") or "") for c in about.get("omero", {}).get("channels", ())],
        time_step_s=seconds(*by_letter.get("T", (None, None))),
        depth_step_um=length_um(*by_letter.get("Z", (None, None))),
    )
    # The numbers under which bioformats2raw keeps images say less than their names.
    return Series(raster, layout, str(pyramid.get("name") or name) if name.isdigit() else name)


def _scales(owner: Mapping[str, Any], axes: int) -> Samples:
    changes = owner.get("coordinateTransformations") or ()
    return np.array(next((c["scale"] for c in changes if "scale" in c), [1] * axes), float)


def _array(group: zarr.Group, level: Mapping[str, Any]) -> "zarr.Array[Any]":
    array = group[level["path"]]
    if not isinstance(array, zarr.Array):
        raise ValueError("a level is not an array")
    if unknown := set(_codec_names(array.metadata.to_dict())) - _CODECS:
        raise UnsupportedFormat(f"This OME-Zarr's codec ({min(unknown)}) is not read. {_CONVERT}")
    if array.dtype.kind not in "buif":
        raise UnsupportedFormat(f"This OME-Zarr's samples are not real numbers. {_CONVERT}")
    return array


def _codec_names(settings: Mapping[str, Any]) -> Iterator[str]:
    listed = (settings.get(key) or () for key in ("filters", "codecs", "index_codecs"))
    for codec in filter(None, [settings.get("compressor"), *chain(*listed)]):
        yield codec.get("id") or codec["name"]
        yield from _codec_names(codec.get("configuration", {}))


def _raster(array: "zarr.Array[Any]", at: tuple[int, ...], pixel: PixelShape) -> Raster:
    def read(box: Box, limits: Limits) -> Samples:
        chunk_bytes = math.prod(array.chunks) * array.dtype.itemsize
        rows, columns = array.chunks[-2:]
        touched = math.ceil(box.shape[0] / rows) * math.ceil(box.shape[1] / columns)
        # Zarr decodes several chunks at once, and each has a cost however small it is.
        limits.check_bytes(chunk_bytes * min(touched, _CHUNKS_AT_ONCE))
        limits.check_bytes(touched * max(chunk_bytes // 64, _LEAST_CHUNK_COST))
        if isinstance(array.store, ZippedZarr):
            shard = array.shards or array.chunks
            array.store.expect(math.prod(shard) * array.dtype.itemsize, limits)
        selection: Any = (*at, *box.slices)
        return np.asarray(array[selection])

    return Raster(array.shape[-1], array.shape[-2], read, in_parts=True, pixel=pixel)
