"""Checks that the readers leave out, which would let a damaged file be read or exhaust memory."""

import io
import struct
import zlib
from collections.abc import Callable
from contextlib import suppress
from typing import IO

import imagecodecs

_ZSTD = b"\x28\xb5\x2f\xfd"
_BLOSC_HEADER_BYTES = 16
# Window bits with which zlib takes either its own header or gzip's.
_ZLIB_OR_GZIP = 47


class StrictFile(io.RawIOBase):
    """A file that refuses to read past its end, and leaves the caller's open when it is closed.

    `inspect` sees every piece that is read.
    """

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self.size = file.seek(0, io.SEEK_END)
        self.inspect: Callable[[bytes], object] = len
        file.seek(0)

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        return self._file.seek(offset, whence)

    def read(self, size: int | None = -1, /) -> bytes:
        if size is None or not 0 <= size <= self.size - self._file.tell():
            raise EOFError("the file ends too soon")
        data = self._file.read(size)
        self.inspect(data)
        return data


def check_jpeg_xr(data: bytes) -> None:
    """Its decoder prints whatever it finds where a directory of tags, in order, should be."""
    (start,) = struct.unpack_from("<I", data, 4)
    (count,) = struct.unpack_from("<H", data, start)
    tags = struct.unpack_from("<" + "H10x" * count, data, start + 2)
    if list(tags) != sorted(set(tags)):
        raise ValueError("no directory")


def check_unpacking(data: bytes, most_bytes: int) -> None:
    """Refuse a deflate, Zstandard or Blosc stream that holds more than it is meant to."""
    unpacked = 0
    if data.startswith(_ZSTD):
        try:
            imagecodecs.zstd_decode(data, out=most_bytes)
        except imagecodecs.ZstdError as error:
            unpacked = most_bytes + ("too small" in str(error))
    elif len(data) >= _BLOSC_HEADER_BYTES and int.from_bytes(data[12:16], "little") == len(data):
        unpacked = int.from_bytes(data[4:8], "little")
    else:
        with suppress(zlib.error):
            unpacked = len(zlib.decompressobj(_ZLIB_OR_GZIP).decompress(data, most_bytes + 1))
    if unpacked > most_bytes:
        raise ValueError("a block is larger than its header says")
