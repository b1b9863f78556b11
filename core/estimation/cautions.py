"""Reasons to doubt an estimate. Each message says what to do."""

import cv2
import numpy as np

from texture_scale.estimation.layout import measure_layout
from texture_scale.estimators.model import Model
from texture_scale.estimators.pyramid import SIDES
from texture_scale.image.frame import resample
from texture_scale.image.lighting import without_lighting
from texture_scale.image.tones import unit_range
from texture_scale.image.views import tiles
from texture_scale.result import Caution
from texture_scale.specimen import Specimen
from texture_scale.types import Floats, Grey

# Set on the album: about one texture in fifteen passes the first, and fewer the second.
_SPLIT_LIMIT = 1.66
_DRIFT_LIMIT = 0.54
_BACKGROUND_SHARE = 0.2
_BLANK_SHARE = 0.85
_LEAST_SHARE_ANALYSED = 0.6

NEARLY_BLANK = Caution(
    "nearly_blank",
    "The image is nearly blank or shows only pixel noise, so this estimate means little. "
    "Check the focus and exposure, zoom in, or choose a region that shows the texture.",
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


def _is_pixel_noise(detail: Grey) -> bool:
    """Each halving of the side quarters the variance of white noise, and of little else."""
    grids = [detail]
    for _ in range(4):
        grids.append(resample(grids[-1], len(grids[-1]) // 2, len(grids[-1]) // 2))
    variances = np.array([grid.var() + 1e-20 for grid in grids])
    ratios = 4 * variances[1:] / variances[:-1]
    # Resampling and JPEG smooth the finest noise, and the coarsest grid has few pixels.
    if (np.abs(np.log(ratios)) > [0.8, 0.3, 0.2, 0.35]).any():
        return False
    power = np.abs(np.fft.rfft2(grids[1])) ** 2
    return bool(power.max() < 50 * power.mean())  # A regular pattern has peaks.


def _has_fine_structure(square: Grey) -> bool:
    """Whether pixels are related further apart than demosaicing or JPEG spreads a camera's noise.

    Small, scattered elements average like noise in a shrunken image, but not in its own pixels.
    """
    [middle] = tiles(square, 384, 1)
    patch = without_lighting(unit_range(middle))
    # Diagonally, to miss the stripes that a sensor's rows and columns leave.
    covariances = [
        np.mean([view[lag:, lag:] * view[:-lag, :-lag] for view in (patch, patch[::-1])])
        for lag in range(4, 9)
    ]
    return bool(np.abs(covariances).max() > 0.035 * patch.var())


def _is_faint(square: Grey, contrast: float) -> bool:
    """Whether the contrast is about one grey level, the most that rounding alone can leave."""
    sample = square[::8, ::8]
    if contrast < min(2, 0.007 * abs(float(sample.mean(dtype=float)))):
        return True
    return bool(contrast < 1 < sample.max() and np.array_equal(sample, sample.round()))


def image_cautions(square: Grey, resampled: Grey) -> list[Caution]:
    """Doubts about a square's content, from its own pixels and a resampled copy of them."""
    small = resample(resampled, SIDES[0], SIDES[0])
    low, high, _, _ = cv2.minMaxLoc(small)
    detail = without_lighting(unit_range(small))
    contrast = float(detail.std())
    if contrast < 2e-3 or _is_faint(square, contrast * (high - low) / 2):
        return [NEARLY_BLANK]
    if _is_pixel_noise(detail) and not _has_fine_structure(square):
        return [NEARLY_BLANK]
    layout = measure_layout(small)
    if layout.empty > _BLANK_SHARE:
        return [NEARLY_BLANK]
    if layout.split > _SPLIT_LIMIT or layout.empty > _BACKGROUND_SHARE:
        return [_MIXED]
    return [_SLANTED] if layout.drift > _DRIFT_LIMIT else []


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
