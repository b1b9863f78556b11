"""PGM and PPM. Pillow would cut deep colour to 8 bits, and rescale 12-bit grey in Python."""

import re
from typing import IO

import numpy as np

from texture_scale.reading.pillow import open_pillow
from texture_scale.reading.raster import Raster, Stack, single
from texture_scale.types import Samples

_HEADER = re.compile(rb"P([2356])" + 3 * rb"(?:\s|#[^\r\n]*+)++(\d{1,10})" + rb"\s")


def open_netpbm(file: IO[bytes]) -> Stack:
    data = file.read()
    if data[:2] in (b"P1", b"P4"):
        from PIL.PpmImagePlugin import PpmImageFile

        file.seek(0)
        return open_pillow(PpmImageFile(file))
    header = _HEADER.match(data)
    if not header:
        raise ValueError("no header")
    kind, width, height, white = map(int, header.groups())

    def read(*_: object) -> Samples:
        count = width * height * (3 if kind in (3, 6) else 1)
        if kind in (2, 3):
            text = re.sub(rb"#[^\r\n]*", b"", data[header.end() :])
            samples = np.fromstring(text, np.uint16, sep=" ")[:count]
        else:
            dtype = np.dtype("u1" if white < 256 else ">u2")
            # Windows tools end the header with two characters where the format has one.
            crlf = data.startswith(b"\r\n", header.end() - 1)
            start = header.end() + (crlf and len(data) > header.end() + count * dtype.itemsize)
            samples = np.frombuffer(data, dtype, count, start)
        return samples.reshape(height, width, count // (width * height))

    return single(Raster(width, height, read))
