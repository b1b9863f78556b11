"""Parts of a plane, and a small copy of one that is larger than memory."""

import math
from collections.abc import Iterator

import cv2
import numpy as np

from texture_scale.image.box import Box
from texture_scale.reading.limits import Limits
from texture_scale.reading.raster import Raster
from texture_scale.types import Samples

# A colour block of this side is 50 MB in float32.
_BLOCK_PX = 2048


def blocks(box: Box, rows: int, columns: int) -> Iterator[Box]:
    """The cells that touch `box`, of a grid that starts at the image's corner."""
    for top in range(box.top - box.top % rows, box.bottom, rows):
        for left in range(box.left - box.left % columns, box.right, columns):
            yield Box(top, left, top + rows, left + columns)


def paste(target: Samples, box: Box, piece: Samples, place: Box) -> None:
    """Copy what `piece`, which lies at `place`, shares with `target`, which lies at `box`."""
    shared = place.within(box)
    target[shared.relative_to(box).slices] = piece[shared.relative_to(place).slices]


def shrunk(raster: Raster, side: int, limits: Limits) -> Samples:
    """The plane's samples with at most `side` px on the longer side, from its cheapest level."""
    fine_enough = (r for r in raster.reduced() if max(r.width, r.height) >= side)
    raster = min([raster, *fine_enough], key=lambda level: level.width)
    if not raster.in_parts:
        limits.check_pixels(raster.width, raster.height)
    factor = math.ceil(max(raster.width, raster.height) / side)
    step = factor * math.ceil(_BLOCK_PX / factor) if raster.in_parts else factor * side
    rows: dict[int, list[Samples]] = {}
    for block in blocks(raster.whole, step, step):
        piece = np.atleast_3d(raster.read(block.within(raster.whole), limits))
        if piece.dtype not in (np.uint8, np.uint16):
            piece = piece.astype(np.float32)
        size = [math.ceil(length / factor) for length in piece.shape[1::-1]]
        small = cv2.resize(piece, size, interpolation=cv2.INTER_AREA)
        rows.setdefault(block.top, []).append(small)
    return np.vstack([np.hstack(row) for row in rows.values()])
