"""From an image to its map: find the texture, judge patches of it, and blend them."""

import math

import numpy as np

from texture_scale.errors import BlankImage, ImageTooLarge
from texture_scale.estimation.cautions import NEARLY_BLANK, image_cautions
from texture_scale.estimators.model import ModelLike, choose_model
from texture_scale.image.frame import FRAME_PX, window_px_640
from texture_scale.image.region import RegionLike
from texture_scale.image.views import tiles
from texture_scale.mapping.background import find_background, interior, is_sparse, specimen
from texture_scale.mapping.blending import blend
from texture_scale.mapping.cells import local_looks, measure_cells
from texture_scale.mapping.patches import SIDES, Patch, judge_patches, place_patches, starts
from texture_scale.mapping.result import ScaleMap
from texture_scale.reading import ImageLike, load
from texture_scale.result import Caution
from texture_scale.types import Grey

MAX_ASPECT = 100
# A narrower colour bar would paint the scatter within one texture as if it were regions.
_NARROWEST_RANGE_JND = 4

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


def scale_map(
    image: ImageLike,
    region: RegionLike | None = None,
    page: int | None = None,
    pixel_size: str | float | None = None,
    model: ModelLike | None = None,
) -> ScaleMap:
    """Map the perceptual scale over the whole image, or over `region`.

    Each value is the jnd that `estimate` would give if the texture at that place filled the
    view at the same magnification. The arguments are those of `estimate`, and a `model` must be
    one for the `robust` method.
    """
    fitted = choose_model("robust", model)
    picture = load(image, page=page, pixel_size=pixel_size)
    chosen, grey = (None, picture.grey) if region is None else picture.square(region)
    _check(grey)
    cells = measure_cells(grey)
    background = find_background(cells)
    sparse = is_sparse(background)
    # Small patches of a sparse texture would hold one element, or none.
    sides = SIDES[-1:] if sparse else SIDES
    textured = specimen(background) | sparse
    usable = interior(textured)
    looks = local_looks(cells, usable)
    patches = [patch for side in sides for patch in place_patches(usable, looks, side)]
    jnd = blend(looks, textured, patches, judge_patches(grey, textured.shape, patches, fitted))

    values = jnd[np.isfinite(jnd)]
    median = float(np.median(values))
    window = window_px_640(median) * min(grey.shape) / FRAME_PX
    cell_width, cell_height = grey.shape[1] / jnd.shape[1], grey.shape[0] / jnd.shape[0]
    spacing = max(jnd.shape) / len(starts(max(jnd.shape), sides[0]))
    resolution = max(sides[0], spacing) * min(grey.shape) / min(jnd.shape)
    um = picture.pixel_size_um
    return ScaleMap(
        jnd=jnd,
        step_px=(cell_width, cell_height / picture.row_scale),
        step_um=None if um is None else (cell_width * um, cell_height * um),
        resolution_px=resolution,
        resolution_um=picture.micrometres(resolution),
        median_jnd=median,
        window_px=window,
        window_um=picture.micrometres(window),
        range_jnd=_colour_range(values),
        textured_fraction=values.size / jnd.size,
        region=chosen,
        image_width_px=picture.width,
        image_height_px=picture.height,
        pixel_size_um=um,
        pixel_size_source=picture.pixel_size_source,
        warnings=_cautions(grey, bool(textured.all()), patches, window > resolution),
    ).with_thumbnail(grey)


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


def _cautions(grey: Grey, fills_image: bool, patches: list[Patch], coarse: bool) -> list[Caution]:
    # Where nothing stood out from a background, there may be no texture at all.
    squares = tiles(grey, min(grey.shape), 3)
    if fills_image and all(NEARLY_BLANK in image_cautions(part, part) for part in squares):
        return [NEARLY_BLANK]
    if all(patch.wanted == SIDES[-1] for patch in patches):
        return [_SPARSE]
    if max(patch.side for patch in patches) < SIDES[0]:
        return [_SMALL_SPECIMEN]
    return [_COARSE] if coarse else []
