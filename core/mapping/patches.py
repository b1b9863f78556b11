"""Squares of texture, and the scale that each would have if it filled the view."""

import math
from dataclasses import dataclass
from itertools import groupby, islice, pairwise, product

import cv2
import numpy as np

from texture_scale.estimators import detail
from texture_scale.estimators.model import Model
from texture_scale.image.frame import FRAME_PX, resample
from texture_scale.image.lighting import flattened
from texture_scale.image.tones import grey_levels
from texture_scale.mapping.cells import CELLS_ACROSS
from texture_scale.types import Floats, Grey, Mask

# Sides in cells: a quarter, a half and the whole of the view. Small patches keep regions apart,
# and large ones hold enough of a coarse texture to judge it.
SIDES = (20, 40, 80)
_OVERLAP = {20: 0.25, 40: 0.5, 80: 0.25}
# The patches of a square image add up to five views. This many for each frame's worth of pixels
# keeps the time in step with the area, where a narrow strip holds many views but few pixels.
_MOST_VIEWS = 12
_PX_PER_CELL = FRAME_PX // CELLS_ACROSS

# The constants below were chosen on generated mosaics and specimens, and the album.

# How far, as a share of its side, a patch moves for one unit of merit.
_NUDGE = 0.4
# The merit of a patch that is e times as wide, beside the log variance of its looks.
_WIDTH_MERIT = 8
# The smallest patches may shrink to this many cells, and the others to this share of their side.
_LEAST_CELLS, _LEAST_SHARE = 3, 0.7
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


def _starts(length: int, side: int) -> list[int]:
    """Where patches of `side` begin along an axis, from one end to the other."""
    # A step may stretch by a quarter, rather than add a patch.
    count = math.ceil((length - side) / (side * (1 - _OVERLAP[side])) - 0.25)
    return [round(start) for start in np.linspace(0, length - side, count + 1)]


def affordable_sides(shape: tuple[int, ...], pixels: int) -> tuple[int, ...]:
    """`SIDES`, less the smallest where a grid of that shape has too few pixels to warrant them."""
    views = [math.prod(len(_starts(n, s)) for n in shape) * (s / CELLS_ACROSS) ** 2 for s in SIDES]
    most = _MOST_VIEWS * max(1, pixels / FRAME_PX**2)
    return next((SIDES[i:] for i in range(len(SIDES)) if sum(views[i:]) <= most), SIDES[-1:])


def place_patches(usable: Mask, looks: Grey, sides: tuple[int, ...]) -> list[Patch]:
    """Lattices of patches, each nudged off the edges of regions and shrunk to avoid background."""
    least = [_LEAST_CELLS, *(_LEAST_SHARE * side for side in sides[1:])]
    return [
        p for side, n in zip(sides, least, strict=True) for p in _lattice(usable, looks, side, n)
    ]


def _lattice(usable: Mask, looks: Grey, side: int, least: float) -> list[Patch]:
    padded = np.pad(usable, 1).astype(np.uint8)
    # The side of the largest usable square round each cell.
    room = np.minimum(2 * cv2.distanceTransform(padded, cv2.DIST_C, 3)[1:-1, 1:-1] - 1, side)
    fits = cv2.erode(padded, np.ones((side, side), np.uint8))[1:-1, 1:-1]
    room = np.where(fits, side, np.minimum(room, side - 1))
    variance = cv2.blur(looks**2, (side, side)) - cv2.blur(looks, (side, side)) ** 2
    merit = _WIDTH_MERIT * np.log(np.maximum(room, 1)) - np.log(variance + LIKENESS_FLOOR).sum(
        axis=-1
    )
    merit[room < least] = -np.inf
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
    middles = [start + side // 2 for start in _starts(length, side)]
    cuts = [0, *((a + b + 1) // 2 for a, b in pairwise(middles)), length]
    return [(middle, *span) for middle, span in zip(middles, pairwise(cuts), strict=True)]


def judge_patches(grey: Grey, shape: tuple[int, ...], patches: list[Patch], model: Model) -> Floats:
    """The jnd that each patch's texture would get if it went on, unmagnified, to fill a view."""
    if min(grey.shape) > FRAME_PX:
        grey = detail.at_frame_scale(grey, shape[1] * _PX_PER_CELL, shape[0] * _PX_PER_CELL)
    levels, px_per_cell = grey_levels(grey), np.divide(grey.shape, shape)

    def cut(patch: Patch) -> Grey:
        top, left = np.round(px_per_cell * (patch.top, patch.left)).astype(int)
        extent, side = round(px_per_cell.min() * patch.side), _PX_PER_CELL * patch.side
        square = resample(grey[top : top + extent, left : left + extent], side, side)
        # A curved surface would take a small patch's coarsest structure for lighting.
        degree = 2 if patch.side == CELLS_ACROSS else 1
        square = flattened(square, levels, degree)
        missing = _PX_PER_CELL * patch.wanted - side
        return np.pad(square, (0, missing), "symmetric") if missing else square

    features = []
    for side, alike in groupby(patches, lambda patch: patch.wanted):
        # A view's worth of pixels at a time stays in the processor's cache.
        while batch := list(islice(alike, (CELLS_ACROSS // side) ** 2)):
            features.append(detail.of_parts(np.array([*map(cut, batch)])))
    # A model from before the fine detail was measured takes the leading features.
    return model.jnd(np.vstack(features)[:, : len(model.head.weights)])
