"""Pixels and their mask, kept together through tiling and reduction."""

from dataclasses import dataclass, replace
from typing import Self

import cv2
import numpy as np

from texture_scale.image.lighting import flattened
from texture_scale.image.tones import grey_levels
from texture_scale.image.views import reduced, tiles
from texture_scale.types import Grey, Mask


@dataclass(frozen=True, eq=False)
class Patch:
    """Part or all of an image. `levels` is the whole image's range, so that parts compare."""

    grey: Grey
    valid: Mask | None
    levels: tuple[float, float]

    @classmethod
    def of(cls, grey: Grey, valid: Mask | None = None) -> Self:
        return cls(grey, valid, grey_levels(grey))

    @property
    def area(self) -> int:
        """The number of valid pixels."""
        return self.grey.size if self.valid is None else int(np.count_nonzero(self.valid))

    def flat(self) -> Self:
        """Without its lighting, in units of its range, and zero wherever it is not valid."""
        grey = flattened(self.grey, self.levels)
        if self.valid is not None:
            grey -= cv2.mean(grey, self.valid.view(np.uint8))[0]
            grey *= self.valid
        return replace(self, grey=grey, levels=(0, 1))

    def reduced(self, factor: int) -> Self:
        """Means of `factor` × `factor` blocks, valid where they mostly were."""
        if self.valid is None or factor == 1:
            return replace(self, grey=reduced(self.grey, factor))
        share = reduced(self.valid.astype(np.float32), factor)
        return replace(self, grey=reduced(self.grey, factor), valid=share >= share.max() / 2)

    def halved(self) -> Self:
        """Every other pixel of a blur, which leaves less moiré than means of blocks do."""
        valid = None if self.valid is None else self.valid[::2, ::2].copy()
        return replace(self, grey=np.asarray(cv2.pyrDown(self.grey), np.float32), valid=valid)

    def blurred(self, sigma: float) -> Self:
        """A flat patch under a Gaussian blur, to which only valid pixels contribute."""
        grey: Grey = np.asarray(cv2.GaussianBlur(self.grey, (0, 0), sigma), np.float32)
        if self.valid is not None:
            weight = cv2.GaussianBlur(self.valid.astype(np.float32), (0, 0), sigma)
            grey = np.divide(grey, weight, out=np.zeros_like(grey), where=self.valid)
        return replace(self, grey=grey)

    def tiles(self, side: int, count: int) -> list[Self]:
        """About `count` squares, spread evenly over what is valid."""
        if self.valid is None:
            return [replace(self, grey=grey) for grey in tiles(self.grey, side, count)]
        # Squares that cover the whole image, so that a scattered mask cannot be missed.
        rows, columns = self.grey.shape
        side = min(side, rows, columns)
        parts = [
            self.cut(min(top, rows - side), min(left, columns - side), side, side)
            for top in range(0, rows, side)
            for left in range(0, columns, side)
        ]
        areas = np.array([part.area for part in parts])
        full = np.flatnonzero(areas >= areas.max() / 2)
        return [parts[i] for i in full[np.unique(np.linspace(0, len(full) - 1, count, dtype=int))]]

    def cut(self, top: int, left: int, rows: int, columns: int) -> Self:
        box = np.s_[top : top + rows, left : left + columns]
        valid = None if self.valid is None else self.valid[box]
        return replace(self, grey=self.grey[box], valid=valid)
