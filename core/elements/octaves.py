"""A picture at every half of its resolution, and the rectangles of them that the network reads."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from texture_scale.elements.network import STRIDE, doubled
from texture_scale.image.frame import resample
from texture_scale.types import Floats, Grey, Mask

_SMALLEST_SIDE_PX = 32
_TILE_CELLS = 32


@dataclass(frozen=True)
class View:
    """A rectangle of cells. Octave 0 is the picture itself, 1 is half its size, and -1 is twice.

    `claimed` is how far coarser octaves took each cell for their elements. A sampled view stands
    for `weight` like it.
    """

    octave: int
    row: int
    column: int
    claimed: Grey
    weight: float = 1.0

    @property
    def cell_px(self) -> float:
        """A cell's side in the picture's own pixels."""
        return STRIDE * 2.0**self.octave

    def finer(self, taken: Grey) -> "View":
        """The same area at the next octave, after this one has taken its share."""
        claimed = doubled(self.claimed + taken)
        return View(self.octave - 1, 2 * self.row, 2 * self.column, claimed, self.weight)

    def tiles(self) -> list[tuple["View", tuple[slice, slice]]]:
        """Its tiles, each with the cells that it came from in the coarser view."""
        found = []
        for row in range(0, self.claimed.shape[0], _TILE_CELLS):
            for column in range(0, self.claimed.shape[1], _TILE_CELLS):
                bottom, right = row + _TILE_CELLS, column + _TILE_CELLS
                claimed = self.claimed[row:bottom, column:right]
                tile = replace(
                    self, row=self.row + row, column=self.column + column, claimed=claimed
                )
                found.append((tile, np.s_[row // 2 : bottom // 2, column // 2 : right // 2]))
        return found

    def holds(self, x_px: Floats, y_px: Floats) -> Mask:
        rows, columns = y_px / self.cell_px - self.row, x_px / self.cell_px - self.column
        height, width = self.claimed.shape
        return np.asarray((rows >= 0) & (rows < height) & (columns >= 0) & (columns < width))


class Octaves:
    """The picture halved again and again. Pixels outside `valid` take no part in the averages."""

    def __init__(self, grey: Grey, valid: Mask) -> None:
        self._levels = [(grey, valid)]
        while min(grey.shape) >= 2 * _SMALLEST_SIDE_PX:
            if valid.all():
                grey = _halved(grey)
                valid = np.ones(grey.shape, bool)
            else:
                cover = _halved(valid.astype(np.float32))
                grey, valid = _halved(np.where(valid, grey, 0)) / cover.clip(0.25), cover >= 0.5
            self._levels.append((grey, valid))

    def coarsest(self) -> View:
        cells = [-(-side // STRIDE) for side in self._levels[-1][0].shape]
        return View(len(self._levels) - 1, 0, 0, np.zeros(cells, np.float32))

    def cut(self, octave: int, top: int, left: int, bottom: int, right: int) -> tuple[Grey, Mask]:
        """The pixels of a rectangle, as far as it lies in the picture, and which are valid."""
        if octave >= 0:
            grey, valid = self._levels[octave]
            return grey[top:bottom, left:right], valid[top:bottom, left:right]
        grey, valid = self.cut(0, top // 2, left // 2, bottom // 2, right // 2)
        grey = np.where(valid, grey, cv2.mean(grey, valid.astype(np.uint8))[0])
        return resample(grey, 2 * grey.shape[1], 2 * grey.shape[0]), doubled(valid)


def _halved(values: Grey) -> Grey:
    rows, columns = (side // 2 for side in values.shape)
    return resample(values[: 2 * rows, : 2 * columns], columns, rows)
