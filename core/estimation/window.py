"""From an image to its texture scale."""

from dataclasses import dataclass

from PIL import Image

from texture_scale.errors import BlankImage
from texture_scale.estimation.cautions import (
    NEARLY_BLANK,
    crop_cautions,
    image_cautions,
    model_cautions,
)
from texture_scale.estimation.drawing import draw_estimate
from texture_scale.estimators import METHODS
from texture_scale.estimators.model import Model, ModelLike, choose_model
from texture_scale.image.arithmetic import default_arithmetic
from texture_scale.image.frame import FRAME_PX, jnd_of_window, resample, window_px_640
from texture_scale.image.picture import Picture
from texture_scale.image.region import Region, RegionLike
from texture_scale.lengths.feature import feature_length
from texture_scale.result import Measurement, common_fields
from texture_scale.specimen import MaskLike, SpecimenLike, find_specimen
from texture_scale.types import Floats, Grey

_THESIS_METHODS = ("simplified", "complete")


@dataclass(frozen=True)
class Estimate(Measurement):
    """The smallest window in which a texture looks consistent: a judgement of appearance.

    It does not say how much to image for a precise measurement. `analyse` gives that.
    Lengths in `_px` are in the original image's pixels. Intervals are 90% prediction intervals
    for people's mean rating. The `_um` fields and `feature_length_px` need a pixel size.
    """

    method: str
    model_version: str
    jnd: float
    jnd_interval: tuple[float, float]
    window_px: float
    window_interval_px: tuple[float, float]
    window_px_640: float
    window_um: float | None
    window_interval_um: tuple[float, float] | None
    feature_length_px: float | None
    feature_length_um: float | None
    region: Region

    def _draw(self, canvas: Image.Image) -> Image.Image:
        return draw_estimate(canvas, self)


def resampled_for(model: Model, square: Grey) -> Grey:
    side = METHODS[model.method].estimator.SIDE
    return resample(square, side, side)


def features_for(model: Model, square: Grey) -> Floats:
    """What `model` measures on a square array of any size."""
    return METHODS[model.method].estimator.features(resampled_for(model, square))


def predict_jnd(square: Grey, model: Model) -> float:
    """The bare estimate for a square array of any size, with no checks or warnings."""
    return float(model.jnd(features_for(model, square)))


def analysed_square(picture: Picture, region: RegionLike | None = None) -> tuple[Region, Grey]:
    """The region and its pixels, which must not all be equal."""
    chosen, square = picture.square(region)
    if chosen == picture.square()[0]:
        # With an odd margin, one more row or column keeps a flipped image's pixels the same.
        rows, columns = picture.grey.shape
        top, left = (rows - chosen.size) // 2, (columns - chosen.size) // 2
        square = picture.grey[top : rows - top, left : columns - left]
    if square.min() == square.max():
        raise BlankImage(
            "The analysed square is blank: every pixel has the same value. "
            "Choose an image, page or region that shows a texture."
        )
    return chosen, square


@default_arithmetic
def estimate(
    image: SpecimenLike,
    method: str | None = None,
    region: RegionLike | None = None,
    page: int | None = None,
    pixel_size: str | float | None = None,
    model: ModelLike | None = None,
    *,
    mask: MaskLike | None = None,
    specimen: str = "auto",
    colour: str = "auto",
) -> Estimate:
    """Estimate the texture scale of the largest square of the specimen.

    `image` is a path, bytes, a binary file, a Pillow image or an array. `method` is `robust`
    unless `model`, a file from `texture-scale fit` or a loaded one, is for another. The other
    arguments are those of `find_specimen`. Bad input raises a `TextureScaleError`.
    """
    fitted = choose_model(method, model)
    found = find_specimen(image, region, page, pixel_size, mask, specimen, colour)
    judged = found.square(symmetric=True)
    picture, chosen = found.picture, found.square().region
    square = judged.lightness if fitted.method in _THESIS_METHODS else judged.grey
    if square.min() == square.max():
        raise BlankImage(
            "The analysed square is blank: every pixel has the same value. "
            "Choose an image, page or region that shows a texture."
        )
    resampled = resampled_for(fitted, square)
    features = features_for(fitted, resampled)
    jnd, margin = float(fitted.jnd(features)), float(fitted.margin(features))
    interval = (jnd - margin, min(jnd + margin, jnd_of_window(FRAME_PX)))

    warnings = image_cautions(square, resampled)
    if NEARLY_BLANK in warnings:
        interval = (min(interval[0], fitted.rated_jnd[0]), max(interval[1], fitted.rated_jnd[1]))
    else:
        warnings += model_cautions(fitted, features)
    warnings += [*found.warnings, *crop_cautions(found, judged)]

    window, low, high = (window_px_640(v) * chosen.size / FRAME_PX for v in (jnd, *interval))
    um, length = picture.pixel_size_um, None
    if um is not None:
        measured = feature_length(judged.grey)
        length = measured.length_px
        warnings += measured.warnings
    return Estimate(
        method=fitted.method,
        model_version=fitted.version,
        jnd=jnd,
        jnd_interval=interval,
        window_px=window,
        window_interval_px=(low, high),
        window_px_640=window_px_640(jnd),
        window_um=picture.micrometres(window),
        window_interval_um=None if um is None else (low * um, high * um),
        feature_length_px=length,
        feature_length_um=None if length is None else picture.micrometres(length),
        region=chosen,
        warnings=warnings,
        **common_fields(found, shown=judged),
    )
