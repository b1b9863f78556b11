"""What `analyse` returns."""

from dataclasses import dataclass
from typing import Literal

from PIL import Image

from texture_scale.image.region import Region
from texture_scale.result import Measurement
from texture_scale.structure.drawing import draw_structure

Pair = tuple[float, float]


@dataclass(frozen=True)
class Population:
    """Elements of one size.

    Attributes:
        size_px: Their area-weighted median diameter.
        share: Their share of the area of all the elements.
    """

    size_px: float
    size_um: float | None
    share: float


@dataclass(frozen=True)
class Sampling:
    """How far chance can have moved a value, and how much to image for the chosen precision.

    Attributes:
        quantity: `element_size` or `phase_fraction`.
        label: The grey level of the phase. None for the element size.
        value: The element size in pixels, or the phase's fraction from 0 to 1.
        interval: The 95% sampling interval of that value, from this image alone.
        side_px: The side of the square of specimen that would give the precision.
        fields: How many fields like this one hold that much specimen.
    """

    quantity: Literal["element_size", "phase_fraction"]
    label: float | None
    value: float
    interval: Pair
    side_px: float
    side_um: float | None
    fields: int


@dataclass(frozen=True)
class Level:
    """A level of structure: a peak of the scale spectrum.

    Attributes:
        length_px: Its period.
        strength: Its share of the image's contrast, from 0 to 1.
    """

    length_px: float
    length_um: float | None
    strength: float


@dataclass(frozen=True)
class Spectrum:
    """How much contrast the image has at each length.

    Attributes:
        length_px: The lengths, fine to coarse.
        energy: The contrast energy at each, scaled to a maximum of 1.
    """

    length_px: list[float]
    length_um: list[float] | None
    energy: list[float]


@dataclass(frozen=True)
class Structure(Measurement):
    """How big the elements are, how much to image, what repeats, and which way it runs.

    Lengths are in the original image's pixels, each with a twin in micrometres once the pixel
    size is known.

    Attributes:
        element_size_px: The diameter of the cells, grains, particles or pores: half of their area
            lies in smaller ones. None if there are none or too few, and a warning says which.
        element_size_interval_px: Its 95% sampling interval.
        element_count: About how many whole elements were measured.
        populations: The elements by size, fine to coarse: one entry, or two for a mixture.
        circles_px: Some elements to check the size by, surest first, each as x, y and diameter,
            from the top left corner of `specimen_region`.
        precision: The relative error that `sampling` is for.
        sampling: How much to image, for the element size and each phase of a segmented image.
        feature_length_px: The period of the dominant light and dark, which is one of the levels.
            None if no length is characteristic, or none lies in the length range.
        length_range_px: The least and the most that the feature length was allowed to be.
        levels: Each level of structure, fine to coarse.
        spectrum: Contrast against length. The levels are its peaks.
        repeat_px: The lengths of the shifts that lay the whole pattern back on itself, shortest
            first: two, one for stripes, or none.
        repeat_vectors_px: Those shifts as (right, down).
        weave_repeat_px: The same for the weave alone, which is finer where it carries a pattern.
            On a plain cloth it equals `repeat_px`.
        weave_repeat_vectors_px: Those shifts as (right, down).
        likely_repeat_px: The lengths of a larger repeat that is likely, but seen less than twice.
        swatch_px: Width and height of the upright rectangle that holds the whole pattern.
        thread_pitch_px: In a woven cloth, the spacing of the threads that run nearer to up and
            down, and then of those that run across.
        threads_per_cm: The count of those threads, in the same order. It needs a pixel size.
        keystone: How many times larger the near edge looks than the far one, if perspective had to
            be undone to find the repeat. Its lengths are then those at the centre.
        orientation_deg: The direction in which the structure runs, 0 to 180, anticlockwise from
            horizontal. It means little unless `directional`.
        elongation: Long axis over short axis, from 1 to 20.
        directional: Whether the elongation is more than chance would give.
        method: The estimator that gave the window.
        model_version: The version of its model.
        window_px: The side of the perceptual window, as `estimate` gives it: a judgement of
            appearance. None for a specimen under 256 px across.
        oriented_window_px: Length and breadth of that window, stretched along `orientation_deg`.
        region: The rectangle that was analysed, or None for the whole image.
    """

    element_size_px: float | None
    element_size_um: float | None
    element_size_interval_px: Pair | None
    element_size_interval_um: Pair | None
    element_count: int
    populations: list[Population]
    circles_px: list[tuple[float, float, float]]
    circles_um: list[tuple[float, float, float]] | None
    precision: float
    sampling: list[Sampling]
    feature_length_px: float | None
    feature_length_um: float | None
    length_range_px: tuple[float | None, float | None] | None
    length_range_um: tuple[float | None, float | None] | None
    levels: list[Level]
    spectrum: Spectrum
    repeat_px: list[float]
    repeat_um: list[float] | None
    repeat_vectors_px: list[Pair]
    repeat_vectors_um: list[Pair] | None
    weave_repeat_px: list[float]
    weave_repeat_um: list[float] | None
    weave_repeat_vectors_px: list[Pair]
    weave_repeat_vectors_um: list[Pair] | None
    likely_repeat_px: list[float]
    likely_repeat_um: list[float] | None
    swatch_px: Pair | None
    swatch_um: Pair | None
    thread_pitch_px: Pair | None
    thread_pitch_um: Pair | None
    threads_per_cm: Pair | None
    keystone: float | None
    orientation_deg: float
    elongation: float
    directional: bool
    method: str | None
    model_version: str | None
    window_px: float | None
    window_um: float | None
    oriented_window_px: Pair | None
    oriented_window_um: Pair | None
    region: Region | None

    def _draw(self, canvas: Image.Image) -> Image.Image:
        return draw_structure(canvas, self)
