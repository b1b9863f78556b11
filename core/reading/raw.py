"""Pixels that lie in a file uncompressed, row after row."""

import io
from typing import Any, Protocol

import numpy as np

from texture_scale.image.box import Box
from texture_scale.types import Samples


class _File(Protocol):
    def seek(self, offset: int, whence: int = ..., /) -> int: ...

    def read(self, size: int = ..., /) -> bytes: ...


def read_raw(
    file: _File, start: int, dtype: np.dtype[Any], shape: tuple[int, int, int], box: Box
) -> Samples:
    """`box` of the plane of (rows, columns, samples) that begins at byte `start`."""
    height, width, count = shape
    pixel = count * dtype.itemsize
    if start + height * width * pixel > file.seek(0, io.SEEK_END):
        raise EOFError("the plane ends after the file does")
    rows, columns = box.shape
    at_once = rows if columns == width else 1
    runs = []
    for top in range(box.top, box.bottom, at_once):
        file.seek(start + (top * width + box.left) * pixel)
        runs.append(file.read(at_once * columns * pixel))
    return np.frombuffer(b"".join(runs), dtype).reshape(rows, columns, count)
