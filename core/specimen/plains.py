"""A coarse map of where a picture is plain."""

import math

import cv2
import numpy as np

from texture_scale.image.views import halved
from texture_scale.types import Grey

_CELLS = 170
_FEWEST_CELLS = 32


class Plains:
    """`cells` are means of blocks `cell_px` wide, and `points` are one pixel of each block.

    `roughness` is the range of the cells round each.
    """

    def __init__(self, grey: Grey) -> None:
        halvings = max(1, round(math.log2(math.sqrt(grey.size) / _CELLS)))
        halvings = min(halvings, max(1, int(math.log2(min(grey.shape) / _FEWEST_CELLS))))
        self.cell_px, self.cells = 2**halvings, grey
        for _ in range(halvings):
            self.cells = halved(self.cells)
        rows, columns = self.cells.shape
        self.points = grey[1 :: self.cell_px, 1 :: self.cell_px][:rows, :columns]
        roughness = cv2.morphologyEx(self.cells, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
        self.roughness = np.asarray(roughness, np.float32)
