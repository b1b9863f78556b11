"""A decoded image, and where a region lies in it."""

from dataclasses import dataclass

from texture_scale.errors import InvalidRegion
from texture_scale.image.box import Box
from texture_scale.image.region import Region, RegionLike, parse_region
from texture_scale.types import Grey, Mask, Samples

# The shortest side that gets a window, and the shortest that gets lengths.
MIN_SIDE = 256
MIN_SIDE_FOR_LENGTHS = 64


@dataclass(frozen=True, eq=False)
class Picture:
    """One plane of an image: grey, upright, finite, and with square pixels.

    `width` and `height` are the upright original's. Where its pixels were not square, `grey`
    keeps the columns and has resampled rows, so lengths are counted in pixel widths.

    Attributes:
        rgb: The colours as (rows, columns, 3) on the grid of `grey`, or None for a grey image.
        missing: True where the file had no data: transparent, NaN or a stated no-data value.
        stated_bars: Parts that the file's metadata says are not specimen.
        origin: Where `grey` starts in the original, as x and y, if only a part was decoded.
            Such a part has square pixels.
        scan_dpi: The resolution that a scanner may have recorded.
    """

    grey: Grey
    width: int
    height: int
    pixel_size_um: float | None = None
    pixel_size_source: str | None = None
    min_side: int = MIN_SIDE
    rgb: Samples | None = None
    missing: Mask | None = None
    stated_bars: tuple[Region, ...] = ()
    origin: tuple[int, int] | None = None
    scan_dpi: float | None = None

    @property
    def row_scale(self) -> float:
        """Rows of `grey` per row of the original."""
        return 1.0 if self.origin else float(self.grey.shape[0] / self.height)

    @property
    def whole(self) -> Box:
        return Box(0, 0, *self.grey.shape)

    def micrometres(self, length_px: float) -> float | None:
        return None if self.pixel_size_um is None else length_px * self.pixel_size_um

    def region_of(self, box: Box) -> Region:
        """A box of `grey`, as users name it."""
        x, y = self.origin or (0, 0)
        return Region(x + box.left, y + int(box.top / self.row_scale), *box.shape[::-1])

    def box_of(self, region: Region) -> Box:
        """Where a region lies in `grey`. It may reach outside."""
        x, y = self.origin or (0, 0)
        top, left = round(min(max(region.y, -1), self.height) * self.row_scale) - y, region.x - x
        return Box(top, left, top + region.height, left + region.width)

    def chosen_box(self, region: RegionLike | None) -> Box:
        """Where a user's region lies in `grey`, which must hold it. None is all of `grey`."""
        if region is None:
            return self.whole
        chosen = parse_region(region)
        if chosen.size < self.min_side:
            raise InvalidRegion(
                f"The region is {chosen.size} px across. Choose one of at least {self.min_side} px."
            )
        box = self.box_of(chosen)
        if chosen.y < 0 or box.within(self.whole) != box:
            raise InvalidRegion(
                f"The region {chosen} reaches outside the {self.width}×{self.height} image. "
                "Move it or make it smaller."
            )
        return box

    def square(self, region: RegionLike | None = None) -> tuple[Region, Grey]:
        """The central square of the image or of `region`, with a view of its pixels."""
        box = self.chosen_box(region).central_square()
        if region is not None and (given := parse_region(region)).width == given.height:
            return given, self.grey[box.slices]
        return self.region_of(box), self.grey[box.slices]
