"""A rectangle of an array's own rows and columns."""

from typing import NamedTuple, Self

import cv2
import numpy as np

from texture_scale.types import Mask


class Box(NamedTuple):
    """`bottom` and `right` lie just outside it."""

    top: int
    left: int
    bottom: int
    right: int

    @classmethod
    def around(cls, pixels: Mask) -> Self:
        """The smallest box that holds every true pixel."""
        x, y, width, height = cv2.boundingRect(np.ascontiguousarray(pixels).view(np.uint8))
        return cls(y, x, y + height, x + width)

    @property
    def shape(self) -> tuple[int, int]:
        return max(0, self.bottom - self.top), max(0, self.right - self.left)

    @property
    def area(self) -> int:
        return self.shape[0] * self.shape[1]

    @property
    def slices(self) -> tuple[slice, slice]:
        return slice(self.top, self.bottom), slice(self.left, self.right)

    def moved(self, down: int, right: int) -> "Box":
        return Box(self.top + down, self.left + right, self.bottom + down, self.right + right)

    def grown(self, margin: int) -> "Box":
        return Box(self.top - margin, self.left - margin, self.bottom + margin, self.right + margin)

    def within(self, outer: "Box") -> "Box":
        """The part that lies in `outer`, which may have no area."""
        top, left = max(self.top, outer.top), max(self.left, outer.left)
        bottom, right = min(self.bottom, outer.bottom), min(self.right, outer.right)
        return Box(top, left, max(top, bottom), max(left, right))

    def joined(self, *others: "Box") -> "Box":
        """The smallest box that holds them all."""
        tops, lefts, bottoms, rights = zip(self, *others, strict=True)
        return Box(min(tops), min(lefts), max(bottoms), max(rights))

    def beside(self, *strips: "Box") -> "Box":
        """The larger part beside each of `strips` that runs this box's whole width or height."""
        box = self
        for strip in strips:
            top, left, bottom, right = strip.within(box)
            if (left, right) == (box.left, box.right) and top < bottom:
                parts = box._replace(top=bottom), box._replace(bottom=top)
            elif (top, bottom) == (box.top, box.bottom) and left < right:
                parts = box._replace(left=right), box._replace(right=left)
            else:
                continue
            box = max(parts, key=lambda part: part.area)
        return box

    def relative_to(self, outer: "Box") -> "Box":
        """The same place, counted from the corner of `outer`."""
        return self.moved(-outer.top, -outer.left)

    def central_square(self) -> "Box":
        rows, columns = self.shape
        side = min(rows, columns)
        top, left = self.top + (rows - side) // 2, self.left + (columns - side) // 2
        return Box(top, left, top + side, left + side)
