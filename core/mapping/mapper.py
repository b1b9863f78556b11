"""From an image to its map: find the texture, judge patches of it, and blend them."""

import math

import numpy as np

from texture_scale.errors import BlankImage, ImageTooLarge
from texture_scale.estimation.window import window_of
from texture_scale.estimators import DEFAULT_METHOD
from texture_scale.estimators.model import ModelLike, choose_model, stock_model
from texture_scale.image.arithmetic import default_arithmetic
from texture_scale.image.box import Box
from texture_scale.image.region import RegionLike
from texture_scale.mapping.background import (
    find_background,
    is_sparse,
    within_specimen,
    without_dust,
)
from texture_scale.mapping.blending import blend
from texture_scale.mapping.cells import local_looks, measure_cells
from texture_scale.mapping.patches import (
    SIDES,
    Patch,
    affordable_sides,
    judge_patches,
    place_patches,
)
from texture_scale.mapping.result import ScaleMap
from texture_scale.result import Caution, common_fields
from texture_scale.specimen import MaskLike, SpecimenLike, find_specimen
from texture_scale.types import Grey

MAX_ASPECT = 100
# A narrower colour bar would paint the scatter within one texture as if it were regions.
_NARROWEST_RANGE_JND = 4
_MIXED = "mixed_textures"

_SMALL_SPECIMEN = Caution(
    "small_specimen",
    "The textured area is narrower than the map's resolution, so its scale is uncertain and may "
    "be too small. Zoom in, or choose a region round the specimen.",
)
_SPARSE = Caution(
    "sparse_texture",
    "The elements are so far apart that the gaps were counted as part of the texture, and the map "
    "cannot show regions. Use a wider view, or choose a region round one element to measure it.",
)
_COARSE = Caution(
    "coarser_than_map",
    "The texture's window is larger than the map's resolution, so differences across the map may "
    "be single elements rather than regions. Use a wider view.",
)


@default_arithmetic
def scale_map(
    image: SpecimenLike,
    region: RegionLike | None = None,
    page: int | None = None,
    pixel_size: str | float | None = None,
    model: ModelLike | None = None,
    *,
    method: str | None = None,
    mask: MaskLike | None = None,
    specimen: str = "auto",
    colour: str = "auto",
) -> ScaleMap:
    """Map the perceptual scale over the whole specimen, or over `region`.

    Each value is the jnd that `estimate` would give if the texture at that place filled the
    view at the same magnification. The arguments are those of `estimate`.
    """
    fitted = choose_model(method, model)
    found = find_specimen(image, region, page, pixel_size, mask, specimen, colour)
    grey, picture = found.grey, found.picture
    _check(grey)
    window = window_of(found, fitted)

    cells = measure_cells(grey)
    background = find_background(cells)
    sparse = is_sparse(background)
    # Small patches of a sparse texture would hold one element, or none.
    sides = SIDES[-1:] if sparse else affordable_sides(background.shape, grey.size)
    textured = without_dust(background) | sparse
    shown, usable = within_specimen(textured, found.valid)
    looks = local_looks(cells, usable)
    patches = place_patches(usable, looks, sides)
    # The other methods are too slow to judge every patch.
    guide = fitted if fitted.method == DEFAULT_METHOD else stock_model(DEFAULT_METHOD)
    jnd = blend(looks, shown, patches, judge_patches(grey, shown.shape, patches, guide))
    if textured.all() and _MIXED not in (warning.code for warning in window.warnings):
        jnd += window.jnd - _median_of(jnd, found.square().box, found.box)
    elif guide is not fitted:
        jnd += window.jnd - window_of(found, guide).jnd

    values = jnd[np.isfinite(jnd)]
    cell_width, cell_height = grey.shape[1] / jnd.shape[1], grey.shape[0] / jnd.shape[0]
    resolution = sides[0] * min(grey.shape) / min(jnd.shape)
    um = picture.pixel_size_um
    return ScaleMap(
        method=window.method,
        model_version=window.model_version,
        jnd=jnd,
        step_px=(cell_width, cell_height / picture.row_scale),
        step_um=None if um is None else (cell_width * um, cell_height * um),
        resolution_px=resolution,
        resolution_um=picture.micrometres(resolution),
        median_jnd=float(np.median(values)),
        window_px=window.window_px,
        window_um=window.window_um,
        view_px=window.region.size,
        range_jnd=_colour_range(values),
        textured_fraction=values.size / jnd.size,
        region=found.region_or_none,
        warnings=window.warnings + _cautions(sparse, patches, window.window_px > resolution),
        **common_fields(found),
    )


def _median_of(jnd: Grey, part: Box, whole: Box) -> float:
    """The median of the cells that lie in `part`, where the grid covers `whole`."""
    inner, per_px = part.relative_to(whole), min(jnd.shape) / min(whole.shape)
    rows, columns = (slice(round(s.start * per_px), round(s.stop * per_px)) for s in inner.slices)
    return float(np.nanmedian(jnd[rows, columns] if np.isfinite(jnd[rows, columns]).any() else jnd))


def _check(grey: Grey) -> None:
    if max(grey.shape) > MAX_ASPECT * min(grey.shape):
        raise ImageTooLarge(
            f"The image is more than {MAX_ASPECT} times as long as it is wide, which is too long "
            "to map. Cut it into shorter pieces, or choose a region."
        )
    if grey.min() == grey.max():
        raise BlankImage(
            "There is nothing to map: every pixel has the same value. "
            "Choose an image, page or region that shows a texture."
        )


def _colour_range(values: Grey) -> tuple[float, float]:
    low, high = np.quantile(values, [0.02, 0.98])
    slack = max(0, _NARROWEST_RANGE_JND - 1 - (high - low)) / 2
    bottom = math.floor(low - slack)
    return float(bottom), float(max(math.ceil(high + slack), bottom + _NARROWEST_RANGE_JND))


def _cautions(sparse: bool, patches: list[Patch], coarse: bool) -> list[Caution]:
    if sparse:
        return [_SPARSE]
    if max(patch.side for patch in patches) < patches[0].wanted:
        return [_SMALL_SPECIMEN]
    return [_COARSE] if coarse else []
