"""A specimen as the search for repeats sees it: at any reduction, and face on."""

import math
from dataclasses import dataclass
from typing import Self

import cv2
import numpy as np

from texture_scale.lengths.patch import Patch
from texture_scale.structure.view import View
from texture_scale.types import Grey, Mask

# A view of this side costs little and still holds many periods.
VIEW_PX = 320
# The whole is halved until it has no more pixels than this, unless that leaves it too narrow.
_WHOLE_AREA, _NARROWEST_PX = 400 * 400, 96
_LONGEST_PX = 4 * VIEW_PX


@dataclass(frozen=True, eq=False)
class Scene:
    """`halvings` starts with the specimen. Points are right + i·down, in its pixels.

    Under perspective, the point x from `centre` lies at x / (1 + tilt·x) on the surface.
    """

    halvings: list[Patch]
    centre: complex
    tilt: complex = 0

    @classmethod
    def of(cls, grey: Grey, valid: Mask | None = None) -> Self:
        halvings = [Patch.of(grey, valid)]
        while grey.size > _WHOLE_AREA and min(grey.shape) >= 2 * _NARROWEST_PX:
            halvings.append(halvings[-1].halved())
            grey = halvings[-1].grey
        return cls(halvings, _centre(halvings[-1]) * 2 ** (len(halvings) - 1))

    @property
    def shape(self) -> tuple[int, ...]:
        return self.halvings[0].grey.shape

    @property
    def coarsest(self) -> int:
        """The reduction at which one view holds the whole."""
        return 1 << (len(self.halvings) - 1)

    def view(self, factor: int, side: int = _LONGEST_PX) -> View:
        """At most `side` pixels each way round the centre, reduced by a power of two."""
        return self.face_on(self.halvings[int(math.log2(factor))], factor, side)

    def face_on(self, patch: Patch, factor: int, side: int = _LONGEST_PX) -> View:
        """The same view of any other picture of the specimen, without its lighting."""
        centre = self.centre / factor
        (top, rows), (left, columns) = (
            (min(max(0, round(middle - side / 2)), max(0, n - side)), min(n, side))
            for middle, n in zip((centre.imag, centre.real), patch.grey.shape, strict=True)
        )
        if not self.tilt:
            return View(patch.cut(top, left, rows, columns).flat(), factor)
        matrix = homography(centre, self.tilt * factor, complex(left, top) - centre, 1)
        size, inverse = (columns, rows), cv2.WARP_INVERSE_MAP
        valid = np.ones(patch.grey.shape, bool) if patch.valid is None else patch.valid
        valid = cv2.warpPerspective(valid.view(np.uint8), matrix, size, flags=inverse) > 0
        grey = cv2.warpPerspective(
            patch.grey, matrix, size, None, cv2.INTER_CUBIC | inverse, cv2.BORDER_REFLECT
        )
        warped = Patch(np.asarray(grey, np.float32), None if valid.all() else valid, patch.levels)
        return View(warped.flat(), factor)


def homography(centre: complex, tilt: complex, corner: complex, step: float) -> Grey:
    """From a grid on the surface, whose first point is `corner` from the centre, to the image."""
    grid = np.array([[step, 0, corner.real], [0, step, corner.imag], [0, 0, 1]])
    perspective = np.array([[1, 0, 0], [0, 1, 0], [-tilt.real, -tilt.imag, 1]])
    origin = np.array([[1, 0, centre.real], [0, 1, centre.imag], [0, 0, 1]])
    return np.asarray(origin @ perspective @ grid)


def _centre(patch: Patch) -> complex:
    """The middle, or the nearest place to it that is about as well surrounded as any."""
    rows, columns = patch.grey.shape
    middle = complex(columns, rows) / 2
    if patch.valid is None:
        return middle
    box = (min(rows, columns) // 3,) * 2
    cover = cv2.blur(patch.valid.astype(np.float32), box, borderType=cv2.BORDER_CONSTANT)
    y, x = np.nonzero(cover >= 0.9 * cover.max())
    places = x + 1j * y
    return complex(places[np.abs(places - middle).argmin()])
