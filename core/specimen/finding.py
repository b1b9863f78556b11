"""From an image to its specimen."""

from dataclasses import replace

import numpy as np

from texture_scale.errors import BlankImage, TextureScaleError
from texture_scale.image.arithmetic import default_arithmetic
from texture_scale.image.box import Box
from texture_scale.image.choices import COLOUR_CHOICES, SPECIMEN_CHOICES
from texture_scale.image.region import RegionLike
from texture_scale.reading import ImageLike, Limits, load
from texture_scale.reading.limits import DEFAULT_LIMITS
from texture_scale.specimen.filling import filled
from texture_scale.specimen.found import Specimen
from texture_scale.specimen.masks import MaskLike, read_mask

SpecimenLike = ImageLike | Specimen


@default_arithmetic
def find_specimen(
    image: SpecimenLike,
    region: RegionLike | None = None,
    page: int | None = None,
    pixel_size: str | float | None = None,
    mask: MaskLike | None = None,
    specimen: str = "auto",
    colour: str = "auto",
    limits: Limits = DEFAULT_LIMITS,
) -> Specimen:
    """Find what is to be measured in an image. Every measure takes the result as its `image`."""
    for name, value, choices in (
        ("specimen", specimen, SPECIMEN_CHOICES),
        ("colour", colour, COLOUR_CHOICES),
    ):
        if value not in choices:
            raise TextureScaleError(
                f"{name} cannot be '{value}'. Choose from: {', '.join(choices)}."
            )
    if isinstance(image, Specimen):
        if region is None and mask is None and specimen == colour == "auto":
            return replace(image, picture=load(image.picture, pixel_size=pixel_size))
        image = image.picture
    picture = load(image, page=page, pixel_size=pixel_size, limits=limits)
    box = picture.chosen_box(region)
    valid = np.ones(box.shape, bool)
    if mask is not None:
        valid &= read_mask(mask, picture, limits)[box.slices]
    if picture.missing is not None:
        valid &= ~picture.missing[box.slices]
    if not valid.any():
        raise BlankImage("No specimen is left to measure. Check the mask and the region.")
    inner = Box.around(valid)
    box, valid = inner.moved(box.top, box.left), valid[inner.slices]
    grey = picture.grey[box.slices]
    if valid.all():
        return Specimen(picture, box, grey, grey)
    grey = filled(grey, valid)
    return Specimen(picture, box, grey, grey, valid)
