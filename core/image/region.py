"""A part of an image, as users name it."""

from collections.abc import Sequence
from dataclasses import astuple, dataclass

from texture_scale.errors import InvalidRegion


@dataclass(frozen=True)
class Region:
    """A square in the upright original's pixels, by its top left corner."""

    x: int
    y: int
    size: int


RegionLike = Region | str | Sequence[int]


def parse_region(region: RegionLike) -> Region:
    if isinstance(region, Region):
        region = astuple(region)
    try:
        return Region(*map(int, region.split(",") if isinstance(region, str) else region))
    except (TypeError, ValueError, OverflowError):
        raise InvalidRegion(
            "A region is three whole numbers, x,y,size, in the image's pixels: "
            "for example 100,50,512."
        ) from None
