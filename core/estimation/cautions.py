"""Reasons to doubt an estimate. Each message says what to do."""

import math

from texture_scale.estimation.blankness import shows_nothing
from texture_scale.estimation.layout import measure_layout
from texture_scale.estimators.model import Model
from texture_scale.image.caution import Caution
from texture_scale.image.frame import FRAME_PX
from texture_scale.image.picture import MIN_SIDE
from texture_scale.specimen import Specimen
from texture_scale.specimen.sharpness import edge_blur_px
from texture_scale.types import Floats, Grey

# Set on the album: about one texture in fifteen passes the first, and fewer the second.
_SPLIT_LIMIT = 1.66
_DRIFT_LIMIT = 0.54
# Shares of the area without structure: more than any album texture's gaps, and nearly all.
_BACKGROUND_SHARE = 0.2
_BLANK_SHARE = 0.85
# The central square of a 3:2 photograph passes, and that of a 16:9 one does not.
_LEAST_SHARE_ANALYSED = 0.6
# Widths of edges in the 640 px frame: the album's median, and that of the album blurred by 4 px.
_SHARP_PX = 1.3
_HEAVY_BLUR_PX = 3.0
# A judgement, not a fit: it takes the interval down to the sharp value on generated textures.
_JND_PER_BLUR_OCTAVE = 1.0

BLURRED = Caution(
    "blurred",
    "The image has no sharp edges. If it is out of focus or enlarged, fine texture is lost and "
    "the window may be too large, so the interval is wider. Check the focus.",
)
NEARLY_BLANK = Caution(
    "nearly_blank",
    "The image is nearly blank or shows only pixel noise, so this estimate means little. "
    "Check the focus and exposure, zoom in, or choose a region that shows the texture.",
)
SMALL_SPECIMEN = Caution(
    "small_specimen",
    f"The specimen is less than {MIN_SIDE} px across, which is too little to judge its window, so "
    "the interval is wide. Keep a larger area, or use a higher resolution.",
)
_MIXED = Caution(
    "mixed_textures",
    "The image seems to hold more than one texture, or a background. "
    "Choose a region that shows one texture only, or map the scale across the image.",
)
_SLANTED = Caution(
    "slanted",
    "The texture gets steadily finer towards one side, as it does when photographed at a "
    "slant. Photograph it face on, or correct the perspective first.",
)
_UNFAMILIAR = Caution(
    "unfamiliar",
    "The image is unlike the textures that people rated, so the interval is wider and less "
    "certain. Check the window by eye, or calibrate a model on your own material.",
)
_TOO_COARSE = Caution(
    "beyond_rated_range",
    "The texture seems coarser than any that people rated, so the window may be too small. "
    "Use a wider view that shows more of its elements.",
)
_TOO_FINE = Caution(
    "beyond_rated_range",
    "The texture seems finer than any that people rated, so the window may be too large. "
    "Zoom in, or choose a smaller region.",
)


def image_cautions(square: Grey, small: Grey, rounded: bool) -> list[Caution]:
    """Doubts about a square's content, from its own pixels and a copy of side `layout.SIDE`."""
    if shows_nothing(square, rounded, small):
        return [NEARLY_BLANK]
    layout = measure_layout(small)
    if layout.empty > _BLANK_SHARE:
        return [NEARLY_BLANK]
    if layout.split > _SPLIT_LIMIT or layout.empty > _BACKGROUND_SHARE:
        return [_MIXED]
    return [_SLANTED] if layout.drift > _DRIFT_LIMIT else []


def blur_doubt_jnd(small: Grey) -> float:
    """How much too large heavy blur may have made the window. Slight blur gives 0."""
    blur = (edge_blur_px([small]) or 0) * FRAME_PX / len(small)
    return _JND_PER_BLUR_OCTAVE * math.log2(blur / _SHARP_PX) if blur > _HEAVY_BLUR_PX else 0


def model_cautions(model: Model, features: Floats) -> list[Caution]:
    """Doubts about applying `model` to these features."""
    unfamiliar = model.head.novelty(features) > model.novelty_limit
    # Estimates level off near the ends of the range, so there an unfamiliar image may be past it.
    doubt = model.margin_jnd if unfamiliar else 0
    jnd, (least, most) = model.jnd(features), model.rated_jnd
    found = [_UNFAMILIAR] if unfamiliar else []
    if jnd + doubt > most:
        found.append(_TOO_COARSE)
    elif jnd - doubt < least:
        found.append(_TOO_FINE)
    return found


def crop_cautions(found: Specimen, square: Specimen) -> list[Caution]:
    """A doubt if the square on which the window is judged leaves out much of the specimen."""
    share = square.area_px / found.area_px
    if share >= _LEAST_SHARE_ANALYSED:
        return []
    message = (
        f"The window was judged on one square, which leaves out {1 - share:.0%} of the specimen. "
        "Choose a region to analyse another part, or map the scale across the image."
    )
    return [Caution("cropped", message)]
