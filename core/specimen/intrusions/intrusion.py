"""What each search returns."""

from dataclasses import dataclass

import cv2
import numpy as np

from texture_scale.image.box import Box
from texture_scale.types import Mask


@dataclass(frozen=True, eq=False)
class Intrusion:
    """Something that is not specimen. It fills `box`, or else the `pixels` of that box."""

    kind: str
    box: Box
    pixels: Mask | None = None

    def placed(self, factor: int, within: Box) -> "Intrusion":
        """From a copy of `within` that was reduced by `factor`, to the grid that holds `within`."""
        rows, columns = within.shape
        top, left, bottom, right = (factor * edge for edge in self.box)
        # A reduced copy lacks the last few rows and columns.
        bottom = rows if rows - bottom < factor else bottom
        right = columns if columns - right < factor else right
        box, pixels = Box(top, left, bottom, right), self.pixels
        if pixels is not None:
            size = box.shape[::-1]
            pixels = cv2.resize(pixels.view(np.uint8), size, interpolation=cv2.INTER_NEAREST) > 0
        return Intrusion(self.kind, box.moved(within.top, within.left), pixels)


def intrusion_at(kind: str, pixels: Mask) -> Intrusion:
    box = Box.around(pixels)
    return Intrusion(kind, box, np.ascontiguousarray(pixels[box.slices]))
