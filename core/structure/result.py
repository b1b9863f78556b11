"""What `analyse` returns."""

from dataclasses import dataclass

from PIL import Image

from texture_scale.image.region import Region
from texture_scale.result import Caution, Result
from texture_scale.structure.drawing import draw_structure

Pair = tuple[float, float]


@dataclass(frozen=True)
class Level:
    """A peak of the scale spectrum. The strengths of an image's levels add up to 1."""

    length_px: float
    length_um: float | None
    strength: float


@dataclass(frozen=True)
class Spectrum:
    """Contrast energy against length, fine to coarse, scaled to a maximum of 1."""

    length_px: list[float]
    length_um: list[float] | None
    energy: list[float]


@dataclass(frozen=True)
class Structure(Result):
    """How big the structure is, whether it repeats, and which way it runs.

    Lengths are in the original image's pixels, each with a twin in micrometres once the pixel
    size is known.

    Attributes:
        feature_length_px: The period of the dominant light and dark. It follows magnification.
        levels: Each level of structure, fine to coarse.
        repeat_px: Lengths of the lattice vectors, shortest first: two, one for stripes, or none.
        repeat_vectors_px: Those vectors as (right, down).
        swatch_px: Width and height of the upright rectangle that holds a whole repeat.
        orientation_deg: The direction in which the structure runs, 0 to 180, anticlockwise from
            horizontal. It means little unless `directional`.
        elongation: Long axis over short axis, from 1 to 20.
        window_px: The side of the perceptual window, as `estimate` gives it.
        oriented_window_px: Length and breadth of that window, stretched along `orientation_deg`.
        region: The square that was analysed, or None for the whole image.
    """

    feature_length_px: float
    feature_length_um: float | None
    levels: list[Level]
    spectrum: Spectrum
    repeat_px: list[float]
    repeat_um: list[float] | None
    repeat_vectors_px: list[Pair]
    repeat_vectors_um: list[Pair] | None
    swatch_px: Pair | None
    swatch_um: Pair | None
    orientation_deg: float
    elongation: float
    directional: bool
    window_px: float
    window_um: float | None
    oriented_window_px: Pair
    oriented_window_um: Pair | None
    region: Region | None
    image_width_px: int
    image_height_px: int
    pixel_size_um: float | None
    pixel_size_source: str | None
    warnings: list[Caution]

    def _draw(self, canvas: Image.Image) -> Image.Image:
        return draw_structure(canvas, self)
