"""What every format's reader hands back."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from texture_scale.image.box import Box
from texture_scale.reading.limits import Limits, check_plane_count
from texture_scale.reading.pixels import PixelShape
from texture_scale.reading.planes import Layout, Plane, plane_grid
from texture_scale.types import Samples


@dataclass(frozen=True)
class Raster:
    """One plane as it is stored, not yet decoded.

    Attributes:
        read: Decodes at full precision, to (rows, columns) or (rows, columns, n). From 1 to 4,
            n means grey, grey and alpha, RGB, or RGB and alpha.
        in_parts: Whether `read` can decode a box alone. If not, it is only asked for the whole.
        orientation: The EXIF code.
        bar_rows: How many rows at the foot are an instrument's information bar.
        reduced: The same plane at lower resolutions.
    """

    width: int
    height: int
    read: Callable[[Box, Limits], Samples]
    in_parts: bool = False
    orientation: int = 1
    pixel: PixelShape = field(default_factory=PixelShape)
    bar_rows: int = 0
    reduced: Callable[[], Sequence["Raster"]] = tuple

    @property
    def whole(self) -> Box:
        return Box(0, 0, self.height, self.width)


@dataclass(frozen=True)
class Series:
    """One field of view. `raster` takes a plane's index, counted through `layout`'s axes."""

    raster: Callable[[int], Raster]
    layout: Layout = field(default_factory=Layout)
    name: str | None = None


@dataclass(frozen=True)
class Stack:
    """A file whose header has been read. `advice` helps whoever has to choose a page."""

    series: Sequence[Series]
    advice: str = ""
    close: Callable[[], object] = tuple


def single(raster: Raster) -> Stack:
    return Stack([Series(lambda _: raster)])


def place_planes(stack: Stack) -> list[tuple[Plane, Series, int]]:
    """Every plane of the file, with its series and its index there."""
    check_plane_count(sum(series.layout.count for series in stack.series))
    names = [series.name for series in stack.series]
    distinct = len(set(names))
    placed: list[tuple[Plane, Series, int]] = []
    for number, series in enumerate(stack.series, 1):
        name = series.name if len(names) > 1 else None
        # Fields that share a name would be averaged together, so they are numbered.
        if name is not None and (distinct < len(names) or not name):
            name = f"{number} {name if distinct > 1 else ''}".strip()
        grid = plane_grid(series.layout, name, first_page=len(placed) + 1)
        placed += [(plane, series, index) for index, plane in grid.items()]
    return placed
