"""A coarse map of where a picture is plain."""

import cv2
import numpy as np

from texture_scale.image.views import reduced
from texture_scale.types import Grey

_CELLS = 160


class Plains:
    """`cells` are means of blocks `cell_px` wide. `roughness` is their range round each."""

    def __init__(self, grey: Grey) -> None:
        self.cell_px = max(2, round(grey.size**0.5 / _CELLS))
        self.cells = reduced(grey, self.cell_px)
        roughness = cv2.morphologyEx(self.cells, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
        self.roughness = np.asarray(roughness, np.float32)
