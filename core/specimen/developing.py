"""From the specimen's place in a picture to the pixels that are measured."""

import numpy as np

from texture_scale.image.caution import Caution
from texture_scale.image.picture import Picture
from texture_scale.image.tones import quantile, sample_of
from texture_scale.reading.repair import mend_hot_pixels
from texture_scale.specimen import mosaic, shading
from texture_scale.specimen.clipping import clipped_share, clipping_caution
from texture_scale.specimen.colour import CHANNELS, channel, colour_weights, mixed
from texture_scale.specimen.extent import Extent
from texture_scale.specimen.filling import filled
from texture_scale.specimen.found import Specimen
from texture_scale.specimen.plains import Plains
from texture_scale.types import Grey, Mask


def develop(
    picture: Picture, extent: Extent, colour: str, repair: bool, plains: Plains | None = None
) -> Specimen:
    """`plains` is the coarse map of the luma of `extent`, if one is at hand."""
    rgb, valid = picture.rgb, extent.valid
    if rgb is not None and colour in CHANNELS:
        name, stored, plains = colour, channel(rgb[extent.box.slices], colour), None
    else:
        name, stored = "luma", luma_of(picture, extent)
    grey, warnings = _prepared(stored, valid, repair, plains)
    lightness, colour_counts = grey, rgb is not None and colour == "auto"
    weights = colour_weights(extent.blanked(rgb)) if rgb is not None and colour_counts else None
    if rgb is not None and weights is not None:
        name = "mix"
        grey, warnings = _prepared(mixed(rgb[extent.box.slices], weights), valid, repair, None)
    if clipped := clipped_share(stored, valid):
        warnings.append(clipping_caution(clipped))
    return Specimen(
        picture,
        extent.box,
        grey,
        lightness,
        valid,
        name,
        warnings=tuple(warnings),
        clipped=clipped,
        colour_counts=colour_counts,
    )


def luma_of(picture: Picture, extent: Extent) -> Grey:
    """The loader finds hot pixels by the range of the whole picture, which a white strip spoils."""
    grey = picture.grey[extent.box.slices]
    if extent.valid is None and extent.box == picture.whole:
        return grey
    sample = sample_of(grey, extent.valid)
    kept = True if extent.valid is None else extent.valid
    grey = np.where(kept, grey, np.float32(quantile(sample, 0.5)))
    mend_hot_pixels(grey, counts=np.array_equal(sample, sample.round()))
    return grey


def _prepared(
    grey: Grey, valid: Mask | None, repair: bool, plains: Plains | None
) -> tuple[Grey, list[Caution]]:
    """Filled where it is not `valid`, and if asked without a raw mosaic or tile shading."""
    sites = mosaic.mosaic_sites(grey, valid) if repair else None
    grey = filled(grey if sites is None else mosaic.balanced(grey, sites), valid)
    if not repair:
        return grey, []
    warnings = []
    if sites is not None:
        grey, plains = mosaic.without_mosaic(grey), None
        warnings.append(mosaic.MOSAIC_REMOVED)
    if curves := shading.tile_shading(plains or Plains(grey)):
        grey = shading.without_shading(grey, curves)
        warnings.append(shading.SHADING_REMOVED)
    return grey, warnings
