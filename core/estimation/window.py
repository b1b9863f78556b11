"""From an image to its texture scale."""

from dataclasses import dataclass, replace

from PIL import Image

from texture_scale.errors import BlankImage
from texture_scale.estimation.cautions import (
    BLURRED,
    NEARLY_BLANK,
    SMALL_SPECIMEN,
    blur_doubt_jnd,
    crop_cautions,
    image_cautions,
    model_cautions,
)
from texture_scale.estimation.drawing import draw_estimate
from texture_scale.estimation.layout import SIDE
from texture_scale.estimators.model import Model, ModelLike, choose_model
from texture_scale.image.arithmetic import default_arithmetic
from texture_scale.image.frame import FRAME_PX, jnd_of_window, resample, window_px_640
from texture_scale.image.region import Region, RegionLike
from texture_scale.lengths.feature import feature_length
from texture_scale.result import Measurement, common_fields
from texture_scale.specimen import MaskLike, Specimen, SpecimenLike, find_specimen
from texture_scale.types import Floats, Grey

# These keep the thesis's grey, whatever the colours. They are slow enough as it is, so they give
# a feature length only with a pixel size.
_THESIS_METHODS = ("simplified", "complete")
# A mask or a wide surround may leave less than the least image. Trimming a border does no harm.
_SMALLEST_SHARE = 0.75
# Clipping 30% of a generated texture moved its window by 0.8 jnd.
_JND_PER_CLIPPED_SHARE = 2.0


@dataclass(frozen=True)
class Estimate(Measurement):
    """The smallest window in which a texture looks consistent: a judgement of appearance.

    It does not say how much to image for a precise measurement. `analyse` gives that. Lengths in
    `_px` are in the original image's pixels, and their `_um` twins need a pixel size.

    Attributes:
        method: The method that judged the window.
        model_version: Names the fitted numbers that it used.
        jnd: The scale in just-noticeable differences. One step is about 15% in size.
        jnd_interval: Where people's mean rating would lie, nine times in ten.
        window_px: The side of the window.
        window_interval_px: The same interval, for that side.
        window_px_640: The side if the square were shown 640 px wide, as the rated textures were.
        feature_length_px: The period of the dominant light and dark, if there is one. The
            thesis's two methods give it only with a pixel size.
        region: The square of the specimen on which the window was judged.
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


def features_for(model: Model, found: Specimen) -> Floats:
    """What `estimate` feeds to `model` for this specimen."""
    return model.measure(judged_pixels(model, found.square(symmetric=True)))


def judged_pixels(model: Model, judged: Specimen) -> Grey:
    """The pixels of a specimen's square that `model` measures."""
    square = judged.lightness if model.method in _THESIS_METHODS else judged.grey
    if square.min() == square.max():
        raise BlankImage(
            "The analysed square is blank: every pixel has the same value. "
            "Choose an image, page or region that shows a texture."
        )
    return square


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
    window = window_of(found, fitted)
    if fitted.method in _THESIS_METHODS and window.pixel_size_um is None:
        return window
    feature = feature_length(found.grey, found.valid)
    length = None if NEARLY_BLANK in window.warnings else feature.length_px
    # Without a pixel size the length is an extra, and doubts about it would crowd the window's.
    doubts = [] if window.pixel_size_um is None else feature.warnings
    return replace(
        window,
        feature_length_px=length,
        feature_length_um=None if length is None else found.picture.micrometres(length),
        warnings=window.warnings + doubts,
    )


def window_of(found: Specimen, model: Model) -> Estimate:
    """The estimate without its feature length."""
    if model.method in _THESIS_METHODS and found.colour == "mix":
        found = replace(found, colour="luma")
    judged = found.square(symmetric=True)
    square = judged_pixels(model, judged)
    features, small = model.measure(square), resample(square, SIDE, SIDE)
    jnd, (least, most) = float(model.jnd(features)), model.interval(features)

    warnings = image_cautions(square, small, found.rounded)
    if min(square.shape) < _SMALLEST_SHARE * found.picture.min_side:
        warnings.append(SMALL_SPECIMEN)
    if NEARLY_BLANK in warnings or SMALL_SPECIMEN in warnings:
        least, most = min(least, model.rated_jnd[0]), max(most, model.rated_jnd[1])
    else:
        warnings += model_cautions(model, features)
        if by_blur := blur_doubt_jnd(small):
            warnings.append(BLURRED)
        by_clipping = _JND_PER_CLIPPED_SHARE * found.clipped
        least, most = least - by_blur - by_clipping, most + by_clipping
    interval = least, min(most, jnd_of_window(FRAME_PX))

    region, um = found.square().region, found.picture.pixel_size_um
    window, low, high = (window_px_640(v) * region.size / FRAME_PX for v in (jnd, *interval))
    return Estimate(
        method=model.method,
        model_version=model.version,
        jnd=jnd,
        jnd_interval=interval,
        window_px=window,
        window_interval_px=(low, high),
        window_px_640=window_px_640(jnd),
        window_um=found.picture.micrometres(window),
        window_interval_um=None if um is None else (low * um, high * um),
        feature_length_px=None,
        feature_length_um=None,
        region=region,
        warnings=[*warnings, *found.warnings, *crop_cautions(found, judged)],
        **common_fields(found, shown=judged),
    )
