"""What is known of a picture's elements. Sizes are diameters of circles of the same area."""

from dataclasses import dataclass, field

from texture_scale.result import Caution


@dataclass(frozen=True)
class Population:
    """Elements of about one size, and their share of all the elements' area."""

    size_px: float
    share: float


@dataclass(frozen=True)
class Circle:
    """One element's centre and size."""

    x_px: float
    y_px: float
    diameter_px: float


@dataclass(frozen=True)
class Elements:
    """`size_px` is the area-weighted median, or None, and then `warnings` says why.

    `relative_error` is the part of the 95% `interval_px` that comes from sampling, as a share of
    the size. It rests on `measured_area_px` square pixels, which is less than the picture where a
    large one was sampled, and falls as the root of that area.
    `populations` run from fine to coarse, and `circles` from the surest down.
    """

    measured_area_px: float
    size_px: float | None = None
    interval_px: tuple[float, float] | None = None
    relative_error: float | None = None
    count: int = 0
    populations: list[Population] = field(default_factory=list)
    circles: list[Circle] = field(default_factory=list)
    warnings: list[Caution] = field(default_factory=list)
