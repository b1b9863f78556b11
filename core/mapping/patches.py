"""Squares of texture, and the scale that each would have if it filled the view."""

import math
from dataclasses import dataclass
from itertools import pairwise, product

import cv2
import numpy as np

from texture_scale.estimators.model import Model
from texture_scale.image.frame import resample
from texture_scale.image.lighting import flattened
from texture_scale.image.tones import grey_levels
from texture_scale.mapping.cells import CELLS_ACROSS
from texture_scale.types import Grey, Mask

# Sides in cells: a quarter, a half and the whole of the view. Small patches keep regions apart,
# and large ones hold enough of a coarse texture to judge it.
SIDES = (20, 40, 80)
_OVERLAP = {20: 0.25, 40: 0.5, 80: 0.25}
# In a longer image the patches spread out, which bounds the time.
_MOST_ALONG = 60
_PX_PER_CELL = 8
_NUDGE = 0.4
# Variances of looks below this are no sign of a purer patch.
LIKENESS_FLOOR = 0.15**2


@dataclass(frozen=True)
class Patch:
    """A square of cells. `side` is below the `wanted` one where background left no more room."""

    top: int
    left: int
    side: int
    wanted: int

    @property
    def cells(self) -> tuple[slice, slice]:
        return slice(self.top, self.top + self.side), slice(self.left, self.left + self.side)


def starts(length: int, side: int) -> list[int]:
    """Where patches of `side` begin along an axis, from one end to the other."""
    count = min(math.ceil((length - side) / (side * (1 - _OVERLAP[side])) - 0.25), _MOST_ALONG)
    return [round(start) for start in np.linspace(0, length - side, count + 1)]


def place_patches(usable: Mask, looks: Grey, side: int) -> list[Patch]:
    """A lattice of patches, each nudged off the edges of regions and shrunk to avoid background."""
    padded = np.pad(usable, 1).astype(np.uint8)
    # The side of the largest usable square round each cell.
    room = np.minimum(2 * cv2.distanceTransform(padded, cv2.DIST_C, 3)[1:-1, 1:-1] - 1, side)
    fits = cv2.erode(padded, np.ones((side, side), np.uint8))[1:-1, 1:-1]
    room = np.where(fits, side, np.minimum(room, side - 1))
    variance = cv2.blur(looks**2, (side, side)) - cv2.blur(looks, (side, side)) ** 2
    merit = 8 * np.log(np.maximum(room, 1)) - np.log(variance + LIKENESS_FLOOR).sum(axis=-1)
    merit[room < (3 if side == SIDES[0] else 0.7 * side)] = -np.inf
    patches = []
    for (row, y0, y1), (column, x0, x1) in product(*(_stations(n, side) for n in usable.shape)):
        y, x = np.ogrid[y0:y1, x0:x1]
        nearby = merit[y0:y1, x0:x1] - ((y - row) ** 2 + (x - column) ** 2) / (_NUDGE * side) ** 2
        if np.isfinite(nearby).any():
            row, column = np.add(divmod(nearby.argmax(), x1 - x0), (y0, x0)).tolist()
            size = int(room[row, column])
            patches.append(Patch(row - size // 2, column - size // 2, size, side))
    return patches


def _stations(length: int, side: int) -> list[tuple[int, int, int]]:
    """Each patch's centre along an axis, and the stretch of the axis in which it may move."""
    middles = [start + side // 2 for start in starts(length, side)]
    cuts = [0, *((a + b + 1) // 2 for a, b in pairwise(middles)), length]
    return [(middle, *span) for middle, span in zip(middles, pairwise(cuts), strict=True)]


def judge_patches(
    grey: Grey, shape: tuple[int, ...], patches: list[Patch], model: Model
) -> list[float]:
    """Each patch's jnd: it is mirrored, unmagnified, until it fills a view, and estimated."""
    view = resample(grey, shape[1] * _PX_PER_CELL, shape[0] * _PX_PER_CELL)
    levels = grey_levels(view)
    judged = []
    for patch in patches:
        top, left, side = (_PX_PER_CELL * n for n in (patch.top, patch.left, patch.side))
        # Mirroring would fold a lighting ramp into a coarse pattern.
        square = flattened(view[top : top + side, left : left + side], levels, degree=1)
        filled = np.pad(square, (0, CELLS_ACROSS * _PX_PER_CELL - side), "symmetric")
        judged.append(float(model.jnd(model.measure(filled))))
    return judged
