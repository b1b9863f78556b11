"""A part of an image, as users name it."""

from collections.abc import Sequence
from dataclasses import dataclass

from texture_scale.errors import InvalidRegion


@dataclass(frozen=True, init=False)
class Region:
    """A rectangle in the upright original's pixels, by its top left corner.

    Write `Region(x, y, size)` for a square, or `Region(x, y, width, height)`.

    Attributes:
        x: The left edge.
        y: The top edge.
        size: The side of a square, or the shorter side of a rectangle.
        width: The width.
        height: The height. Where pixels are not square it is in pixel widths, like any length.
    """

    x: int
    y: int
    size: int
    width: int
    height: int

    def __init__(
        self, x: int, y: int, width: int | None = None, height: int | None = None, *, size: int = 0
    ) -> None:
        width = size if width is None else width
        height = width if height is None else height
        vars(self).update(x=x, y=y, size=min(width, height), width=width, height=height)

    def __str__(self) -> str:
        """As users type it."""
        sides = f"{self.size}" if self.width == self.height else f"{self.width},{self.height}"
        return f"{self.x},{self.y},{sides}"


RegionLike = Region | str | Sequence[int]


def parse_region(region: RegionLike) -> Region:
    if isinstance(region, Region):
        region = region.x, region.y, region.width, region.height
    try:
        x, y, side, *height = map(int, region.split(",") if isinstance(region, str) else region)
        return Region(x, y, side, *height)
    except (TypeError, ValueError, OverflowError):
        raise InvalidRegion(
            "A region is x,y,size or x,y,width,height, as whole numbers of the image's pixels: "
            "for example 100,50,512."
        ) from None
