"""A Zarr store in a zip that need not be on disk, as Zarr's own would have it."""

import zipfile
from typing import IO

from zarr.abc.store import ByteRequest, OffsetByteRequest, RangeByteRequest
from zarr.core.buffer import Buffer, BufferPrototype, default_buffer_prototype
from zarr.storage import MemoryStore

from texture_scale.errors import UnsupportedFormat
from texture_scale.reading.formats import ARCHIVE, ZARR_ROOTS
from texture_scale.reading.limits import Limits
from texture_scale.reading.makers.guarded import check_unpacking

# 16 MB, which is room for any plate's metadata.
_METADATA_LIMITS = Limits(max_pixels=2_000_000)
_METADATA = (*ZARR_ROOTS, ".zattrs", ".zmetadata")


class ZippedZarr(MemoryStore):
    """The Zarr may be the zip itself, or the one folder that was zipped."""

    def __init__(self, file: IO[bytes]) -> None:
        super().__init__(read_only=True)
        self._zip = zipfile.ZipFile(file)
        places = (name.rpartition("/") for name in self._zip.namelist())
        folders = {folder + slash for folder, slash, name in places if name in ZARR_ROOTS}
        self._root = min(folders, key=len, default="")
        if not folders or not all(folder.startswith(self._root) for folder in folders):
            raise UnsupportedFormat(ARCHIVE)
        self.expect(0, _METADATA_LIMITS)

    def expect(self, chunk_bytes: int, limits: Limits) -> None:
        """Bound the chunks that are read next."""
        self._chunk_bytes, self._limits = min(chunk_bytes, limits.max_bytes), limits

    async def get(
        self,
        key: str,
        prototype: BufferPrototype | None = None,
        byte_range: ByteRequest | None = None,
    ) -> Buffer | None:
        try:
            member = self._zip.getinfo(self._root + key)
        except KeyError:
            return None
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise UnsupportedFormat(f"The zip's compression cannot be read. {ARCHIVE}")
        start, end = _span(byte_range, member.file_size)
        metadata = key.endswith(_METADATA)
        (_METADATA_LIMITS if metadata else self._limits).check_bytes(end - start)
        with self._zip.open(member) as stream:
            stream.seek(start)
            data = stream.read(end - start)
        if not metadata:
            check_unpacking(data, self._chunk_bytes)
        return (prototype or default_buffer_prototype()).buffer.from_bytes(data)


def _span(request: ByteRequest | None, size: int) -> tuple[int, int]:
    if request is None:
        return 0, size
    if isinstance(request, RangeByteRequest):
        return request.start, max(request.start, min(request.end, size))
    if isinstance(request, OffsetByteRequest):
        return min(request.offset, size), size
    return max(0, size - request.suffix), size
