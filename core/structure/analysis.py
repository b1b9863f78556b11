"""From an image to its lengths, levels, repeat and direction."""

import math

from texture_scale.estimation.window import estimate
from texture_scale.image.picture import Picture
from texture_scale.image.region import RegionLike
from texture_scale.lengths.feature import dominant_length, find_levels
from texture_scale.lengths.spectrum import scale_spectrum, sharpened
from texture_scale.reading import ImageLike, load
from texture_scale.structure.direction import find_direction
from texture_scale.structure.repeat import find_repeat
from texture_scale.structure.result import Level, Pair, Spectrum, Structure

# Stripes have no end, but a window that is drawn or cut needs one.
_LONGEST_WINDOW_RATIO = 4.0
# The doubts about an estimate that bear on the structure too.
_SHARED_DOUBTS = {"nearly_blank", "mixed_textures", "slanted"}


def analyse(
    image: ImageLike,
    region: RegionLike | None = None,
    page: int | None = None,
    pixel_size: str | float | None = None,
) -> Structure:
    """Measure the structure of the whole image, or of `region`, at its own resolution.

    `image` is a path, bytes, a binary file, a Pillow image or an array. `region` is x,y,size in
    the upright original's pixels, `page` counts from 1, and `pixel_size` is text such as "0.65um".
    """
    picture = load(image, page=page, pixel_size=pixel_size)
    chosen, grey = (None, picture.grey) if region is None else picture.square(region)
    perceived = estimate(picture, region=chosen)
    bands = scale_spectrum(grey)
    feature = dominant_length(bands, min(grey.shape))
    sharp = sharpened(bands)
    levels = find_levels(sharp)
    if len(levels) == 1:
        levels = [(feature.length_px, 1.0)]
    lattice = find_repeat(grey, levels[0][0])
    direction = find_direction(grey, feature.length_px)

    repeat = [abs(vector) for vector in lattice]
    vectors = [(vector.real, vector.imag) for vector in lattice]
    swatch = _swatch(lattice)
    oriented = _oriented(perceived.window_px, direction.elongation, feature.length_px)
    um = picture.pixel_size_um
    return Structure(
        feature_length_px=feature.length_px,
        feature_length_um=picture.micrometres(feature.length_px),
        levels=[Level(length, picture.micrometres(length), share) for length, share in levels],
        spectrum=Spectrum(
            sharp.lengths_px.tolist(),
            None if um is None else (sharp.lengths_px * um).tolist(),
            (sharp.energy / sharp.energy.max()).round(4).tolist(),
        ),
        repeat_px=repeat,
        repeat_um=None if um is None else [length * um for length in repeat],
        repeat_vectors_px=vectors,
        repeat_vectors_um=None if um is None else [(x * um, y * um) for x, y in vectors],
        swatch_px=swatch,
        swatch_um=_micrometres(picture, swatch),
        orientation_deg=direction.orientation_deg,
        elongation=direction.elongation,
        directional=direction.directional,
        window_px=perceived.window_px,
        window_um=perceived.window_um,
        oriented_window_px=oriented,
        oriented_window_um=_micrometres(picture, oriented),
        region=chosen,
        image_width_px=picture.width,
        image_height_px=picture.height,
        pixel_size_um=um,
        pixel_size_source=picture.pixel_size_source,
        warnings=[*feature.warnings, *(w for w in perceived.warnings if w.code in _SHARED_DOUBTS)],
    ).with_thumbnail(grey)


def _oriented(window_px: float, elongation: float, feature_px: float) -> Pair:
    """The window stretched at equal area, then enlarged if no element would fit across it."""
    ratio = min(elongation, _LONGEST_WINDOW_RATIO)
    breadth = max(window_px / math.sqrt(ratio), min(feature_px, window_px))
    return breadth * ratio, breadth


def _swatch(lattice: list[complex]) -> Pair | None:
    """The upright box round one cell. Stripes get a square that a whole period can cross."""
    if len(lattice) < 2:
        return (abs(lattice[0]), abs(lattice[0])) if lattice else None
    return sum(abs(vector.real) for vector in lattice), sum(abs(vector.imag) for vector in lattice)


def _micrometres(picture: Picture, pair: Pair | None) -> Pair | None:
    um = picture.pixel_size_um
    return None if um is None or pair is None else (pair[0] * um, pair[1] * um)
