"""The parts of a file that get a row each: its planes, or the tiles of each."""

import math
from typing import NamedTuple

from texture_scale.errors import InvalidOption, InvalidRegion
from texture_scale.image.region import Region
from texture_scale.reading import Limits, OpenImage

# A margin thinner than this share of a tile is not worth one that mostly repeats its neighbour.
_THINNEST_MARGIN = 1 / 8


class Part(NamedTuple):
    page: int
    tile: Region | None = None


def check_tile(side: int | None, limits: Limits) -> None:
    largest = math.isqrt(limits.max_pixels)
    if side is not None and not (isinstance(side, int) and limits.min_side <= side <= largest):
        raise InvalidOption(
            f"A tile cannot be {side} px wide. Choose from {limits.min_side} to {largest}."
        )


def parts_of(
    image: OpenImage, page: int | None, tile: int | None, region: Region | None
) -> list[Part]:
    """Of every plane unless `page` names one. Tiles cover `region`, row by row."""
    pages = range(1, len(image.planes) + 1) if page is None else [page]
    if tile is None:
        return [Part(page) for page in pages]
    return [Part(page, box) for page in pages for box in _tiles(image.size(page), tile, region)]


def _tiles(size: tuple[int, int], side: int, region: Region | None) -> list[Region]:
    width, height = size
    area = region or Region(0, 0, width, height)
    if min(area.x, area.y) < 0 or area.x + area.width > width or area.y + area.height > height:
        raise InvalidRegion(
            f"The region {area} reaches outside the {width}×{height} image. "
            "Move it or make it smaller."
        )
    across, down = min(side, area.width), min(side, area.height)
    return [
        Region(area.x + x, area.y + y, across, down)
        for y in _starts(area.height, down)
        for x in _starts(area.width, across)
    ]


def _starts(length: int, side: int) -> list[int]:
    """The last tile moves in to stay whole, since windows compare only within one field size."""
    count = math.ceil(length / side - _THINNEST_MARGIN)
    return [min(index * side, length - side) for index in range(count)]
