"""A decoded image, and the square of it that gets analysed."""

from dataclasses import dataclass

from texture_scale.errors import InvalidRegion
from texture_scale.image.region import Region, RegionLike, parse_region
from texture_scale.types import Grey

MIN_SIDE = 256


@dataclass(frozen=True, eq=False)
class Picture:
    """One plane of an image: grey, upright, finite, and with square pixels.

    `width` and `height` are the upright original's. Where its pixels were not square, `grey`
    keeps the columns and has resampled rows, so lengths are counted in pixel widths. Where
    much of its centre is transparent or missing, `solid_square` is the largest square that is not.
    """

    grey: Grey
    width: int
    height: int
    pixel_size_um: float | None = None
    pixel_size_source: str | None = None
    min_side: int = MIN_SIDE
    solid_square: Region | None = None

    @property
    def row_scale(self) -> float:
        """Rows of `grey` per row of the original."""
        return float(self.grey.shape[0] / self.height)

    def micrometres(self, length_px: float) -> float | None:
        return None if self.pixel_size_um is None else length_px * self.pixel_size_um

    def square(self, region: RegionLike | None = None) -> tuple[Region, Grey]:
        """The given square, or else the solid or central one, with a view of its pixels."""
        rows, columns = self.grey.shape
        if region is None:
            region = self.solid_square
        if region is None:
            size = min(rows, columns)
            chosen = Region((columns - size) // 2, int((rows - size) // 2 / self.row_scale), size)
        else:
            chosen = parse_region(region)
            if chosen.size < self.min_side:
                raise InvalidRegion(
                    f"The region is {chosen.size} px wide. Choose one of at least "
                    f"{self.min_side} px."
                )
        top = round(min(max(chosen.y, -1), self.height) * self.row_scale)
        if (
            min(chosen.x, chosen.y) < 0
            or chosen.x + chosen.size > columns
            or top + chosen.size > rows
        ):
            raise InvalidRegion(
                f"The region {chosen.x},{chosen.y},{chosen.size} reaches outside the "
                f"{self.width}×{self.height} image. Move it or make it smaller."
            )
        return chosen, self.grey[top : top + chosen.size, chosen.x : chosen.x + chosen.size]
