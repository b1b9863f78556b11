"""From an image to its elements, lengths, repeats and direction."""

import math
from typing import Any

from texture_scale.elements import Elements, measure_elements
from texture_scale.errors import BlankImage
from texture_scale.estimation.window import Estimate, window_of
from texture_scale.estimators.model import ModelLike, choose_model
from texture_scale.image.arithmetic import default_arithmetic
from texture_scale.image.picture import MIN_SIDE, MIN_SIDE_FOR_LENGTHS
from texture_scale.image.region import RegionLike
from texture_scale.lengths.feature import FeatureLength, feature_length
from texture_scale.reading import Limits
from texture_scale.result import Caution, common_fields
from texture_scale.specimen import MaskLike, Specimen, SpecimenLike, find_specimen
from texture_scale.structure.direction import find_direction
from texture_scale.structure.drawing import uncluttered
from texture_scale.structure.options import (
    DEFAULT_PRECISION,
    LengthRangeLike,
    length_range_px,
    parse_precision,
)
from texture_scale.structure.phases import measure_phases
from texture_scale.structure.repeat import Repeats, find_repeats
from texture_scale.structure.result import Level, Population, Sampling, Spectrum, Structure
from texture_scale.types import Samples

_LIMITS = Limits(min_side=MIN_SIDE_FOR_LENGTHS)
# Stripes have no end, but a window that is drawn or cut needs one.
_LONGEST_WINDOW_RATIO = 4.0
_UM_PER_CM = 1e4
# However alike the elements are, a field with fewer across it would get no size.
_FEWEST_ACROSS = 5

_NO_WINDOW = Caution(
    "no_window",
    f"The specimen is under {MIN_SIDE} px across, so it gets lengths but no window. "
    "For a window, use a larger image or region.",
)

# Some of a result's fields, by name.
_Fields = dict[str, Any]


@default_arithmetic
def analyse(
    image: SpecimenLike,
    region: RegionLike | None = None,
    page: int | None = None,
    pixel_size: str | float | None = None,
    *,
    mask: MaskLike | None = None,
    specimen: str = "auto",
    colour: str = "auto",
    method: str | None = None,
    model: ModelLike | None = None,
    precision: str | float = DEFAULT_PRECISION,
    length_range: LengthRangeLike | None = None,
) -> Structure:
    """Measure the structure of the whole specimen, at its own resolution.

    `image` is a path, bytes, a binary file, a Pillow image or an array, of at least 64 px a side.
    `method` and `model` choose the window, as in `estimate`. `precision` is the relative error
    that `sampling` is for. `length_range`, such as (8, 40) or "5um,20um", chooses the level that
    gives the feature length. The other arguments are those of `find_specimen`.
    """
    fitted, precision = choose_model(method, model), parse_precision(precision)
    found = find_specimen(image, region, page, pixel_size, mask, specimen, colour, _LIMITS)
    grey, valid, um = found.grey, found.valid, found.picture.pixel_size_um
    within = None if length_range is None else length_range_px(length_range, um)
    if grey.min() == grey.max():
        raise BlankImage(
            "The specimen is blank: every pixel has the same value. "
            "Choose an image, page or region that shows a texture."
        )
    window = window_of(found, fitted) if found.region.size >= MIN_SIDE else None
    elements = measure_elements(grey, valid)
    feature = feature_length(grey, valid, within)
    direction = find_direction(grey, feature.typical_px, valid)
    repeats = find_repeats(grey, feature.scales_px, valid, _colours(found))
    doubts = [*found.warnings, _NO_WINDOW] if window is None else window.warnings
    return Structure(
        **_element_fields(elements, found.area_px, um),
        precision=precision,
        sampling=_sampling(found, elements, precision),
        **_twins(um, length_range=within),
        **_feature_fields(feature, um),
        **_repeat_fields(repeats, um),
        orientation_deg=direction.orientation_deg,
        elongation=direction.elongation,
        directional=direction.directional,
        **_window_fields(window, direction.elongation, feature.typical_px, um),
        region=found.region_or_none,
        warnings=[*elements.warnings, *feature.warnings, *repeats.warnings, *doubts],
        **common_fields(found),
    )


def _colours(found: Specimen) -> Samples | None:
    rgb = found.picture.rgb
    return rgb[found.box.slices] if rgb is not None and found.colour_counts else None


def _element_fields(elements: Elements, area_px: int, um: float | None) -> _Fields:
    circles = [
        (round(circle.x_px, 1), round(circle.y_px, 1), round(circle.diameter_px, 1))
        for circle in uncluttered(elements.circles, area_px)
    ]
    populations = [
        Population(**_twins(um, size=population.size_px), share=population.share)
        for population in elements.populations
    ]
    return _twins(
        um,
        element_size=elements.size_px,
        element_size_interval=elements.interval_px,
        circles=circles,
    ) | {"element_count": elements.count, "populations": populations}


def _feature_fields(feature: FeatureLength, um: float | None) -> _Fields:
    bands = feature.spectrum
    energy = (bands.energy / bands.energy.max()).round(4).tolist()
    return _twins(um, feature_length=feature.length_px) | {
        "levels": [
            Level(**_twins(um, length=p.length_px), strength=p.share) for p in feature.peaks
        ],
        "spectrum": Spectrum(**_twins(um, length=bands.lengths_px.tolist()), energy=energy),
    }


def _repeat_fields(repeats: Repeats, um: float | None) -> _Fields:
    pitches = repeats.thread_pitch_px
    counts = tuple(_UM_PER_CM / (pitch * um) for pitch in pitches) if pitches and um else None
    return _twins(
        um,
        repeat=[abs(vector) for vector in repeats.whole],
        repeat_vectors=[(vector.real, vector.imag) for vector in repeats.whole],
        weave_repeat=[abs(vector) for vector in repeats.weave],
        weave_repeat_vectors=[(vector.real, vector.imag) for vector in repeats.weave],
        likely_repeat=[abs(vector) for vector in repeats.likely],
        swatch=repeats.swatch_px,
        thread_pitch=pitches,
    ) | {"threads_per_cm": counts, "keystone": repeats.keystone}


def _sampling(found: Specimen, elements: Elements, precision: float) -> list[Sampling]:
    """An error falls as the root of the area, which gives the area for `precision`."""

    def needed(relative_error: float, area_px: float, least_side_px: float = 0) -> _Fields:
        area = max(area_px * (relative_error / precision) ** 2, least_side_px**2)
        fields = max(1, math.ceil(area / found.area_px))
        return _twins(found.picture.pixel_size_um, side=math.sqrt(area)) | {"fields": fields}

    rows = []
    if elements.size_px and elements.interval_px and elements.relative_error is not None:
        least = _FEWEST_ACROSS * elements.size_px
        amount = needed(elements.relative_error, elements.measured_area_px, least)
        rows.append(
            Sampling("element_size", None, elements.size_px, elements.interval_px, **amount)
        )
    for phase in measure_phases(found.grey, found.valid):
        error = (phase.interval[1] - phase.interval[0]) / 2 / phase.fraction
        amount = needed(error, found.area_px)
        rows.append(
            Sampling("phase_fraction", phase.label, phase.fraction, phase.interval, **amount)
        )
    return rows


def _window_fields(
    window: Estimate | None, elongation: float, feature_px: float, um: float | None
) -> _Fields:
    if window is None:
        return _twins(um, window=None, oriented_window=None) | {
            "method": None,
            "model_version": None,
        }
    # Stretched at equal area, then enlarged if no element would fit across it.
    side, ratio = window.window_px, min(elongation, _LONGEST_WINDOW_RATIO)
    breadth = max(side / math.sqrt(ratio), min(feature_px, side))
    lengths = _twins(um, window=side, oriented_window=(breadth * ratio, breadth))
    return lengths | {"method": window.method, "model_version": window.model_version}


def _twins(um: float | None, **lengths: Any) -> _Fields:
    """`name_px` and `name_um` for each length, or list or tuple of lengths."""

    def scaled(value: Any) -> Any:
        if um is None or value is None:
            return None
        return type(value)(map(scaled, value)) if isinstance(value, list | tuple) else value * um

    in_px = {f"{name}_px": value for name, value in lengths.items()}
    return in_px | {f"{name}_um": scaled(value) for name, value in lengths.items()}
