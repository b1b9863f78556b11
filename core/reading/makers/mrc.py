"""MRC: a header, then sections one after another. Rows stay in their stored order."""

import math
from typing import IO

import numpy as np
from mrcfile.dtypes import HEADER_DTYPE
from mrcfile.utils import data_dtype_from_header

from texture_scale.errors import UnsupportedFormat
from texture_scale.image.box import Box
from texture_scale.reading.formats import FROM_FIJI
from texture_scale.reading.limits import Limits
from texture_scale.reading.pixels import measured_pixel
from texture_scale.reading.planes import Layout
from texture_scale.reading.raster import Raster, Series, Stack
from texture_scale.reading.raw import read_raw
from texture_scale.reading.stated import length_um
from texture_scale.types import Samples

_BIG_ENDIAN_STAMP = 0x11
_REFUSED_MODES = {3: "complex numbers", 4: "complex numbers", 16: "colour", 101: "4-bit pixels"}
# IMOD marks its files here, and then sets the next bit if their bytes are signed.
_IMOD_AT, _IMOD_STAMP = 152, 1146047817


def open_mrc(file: IO[bytes]) -> Stack:
    # mrcfile opens only paths, or else reads every section. Its header's layout serves alone.
    head = file.read(HEADER_DTYPE.itemsize)
    order = ">" if np.frombuffer(head, HEADER_DTYPE)["machst"][0, 0] == _BIG_ENDIAN_STAMP else "<"
    header = np.frombuffer(head, HEADER_DTYPE.newbyteorder(order)).reshape(()).view(np.recarray)
    if variant := _REFUSED_MODES.get(int(header.mode)):
        raise UnsupportedFormat(f"This MRC file holds {variant}, which cannot be read. {FROM_FIJI}")
    dtype = data_dtype_from_header(header)
    stamp, flags = np.frombuffer(head, f"{order}i4", 2, _IMOD_AT)
    if dtype == np.int8 and stamp == _IMOD_STAMP and not flags & 1:
        dtype = np.dtype(np.uint8)
    width, height, count = int(header.nx), int(header.ny), int(header.nz)
    if min(width, height, count - 1, int(header.nsymbt)) < 0:
        raise ValueError("a size is negative")
    # A crystallographic map can run its columns, rows and sections along any of its cell's axes.
    cell = {i: header.cella[axis] / header[f"m{axis}"] for i, axis in enumerate("xyz", 1)}
    along = [int(header.mapc), int(header.mapr), int(header.maps)]
    angstroms = [float(cell[i]) for i in (along if sorted(along) == [*cell] else cell)]
    # Writers put 1 Å where they know nothing.
    width_um, height_um, depth_um = (length_um(a, "Å") if a != 1 else math.nan for a in angstroms)
    pixel = measured_pixel(width_um, height_um, "mrc")

    def raster(index: int) -> Raster:
        start = len(head) + int(header.nsymbt) + index * width * height * dtype.itemsize

        def read(box: Box, _: Limits) -> Samples:
            return read_raw(file, start, dtype, (height, width, 1), box)

        return Raster(width, height, read, in_parts=True, pixel=pixel)

    # Space group 0 is a stack of images, such as tilts, and not a volume.
    axes = [("Z" if header.ispg else "I", count)]
    return Stack([Series(raster, Layout(axes, depth_step_um=depth_um))])
