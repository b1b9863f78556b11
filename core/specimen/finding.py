"""From an image to its specimen."""

from dataclasses import replace

from texture_scale.errors import BlankImage, InvalidMask
from texture_scale.image.arithmetic import default_arithmetic
from texture_scale.image.box import Box
from texture_scale.image.choices import check_choices
from texture_scale.image.picture import MIN_SIDE_FOR_LENGTHS, Picture
from texture_scale.image.region import RegionLike
from texture_scale.image.shapes import grown
from texture_scale.reading import ImageLike, Limits, load
from texture_scale.reading.limits import DEFAULT_LIMITS
from texture_scale.reading.repair import SPECKS
from texture_scale.specimen.developing import develop, luma_of
from texture_scale.specimen.extent import Extent
from texture_scale.specimen.filling import filled
from texture_scale.specimen.found import Exclusion, Point, Specimen
from texture_scale.specimen.intrusions.intrusion import Intrusion, intrusion_at
from texture_scale.specimen.intrusions.search import search
from texture_scale.specimen.masks import MaskLike, read_mask
from texture_scale.types import Mask

SpecimenLike = ImageLike | Specimen

_NARROWEST_PX = 16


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
    """Find what is to be measured in an image. Every measure takes the result as its `image`.

    Args:
        image: A path, bytes, a binary file, a Pillow image or an array. A `Specimen` passes
            through, unless other options ask for its picture to be searched afresh.
        region: x,y,size or x,y,width,height in the upright image's pixels.
        page: The plane of a stack, counted from 1.
        pixel_size: Text with a unit, or micrometres.
        mask: An image or array of the picture's size, in which non-zero is specimen.
        specimen: `auto` leaves out bars, borders, surrounds, marks, rulers and missing areas,
            and removes a raw mosaic or tile shading. `all` takes every pixel as it is.
        colour: `luma`, `red`, `green` or `blue`. `auto` is luma, unless that loses the pattern.
    """
    check_choices(specimen, colour)
    if isinstance(image, Specimen):
        if region is None and mask is None and specimen == colour == "auto":
            picture = load(image.picture, pixel_size=pixel_size)
            return image if picture is image.picture else replace(image, picture=picture)
        image = image.picture
    picture = load(image, page, pixel_size, limits, region=region)
    extent = Extent(picture.chosen_box(region))
    if mask is not None:
        extent = _masked(extent, read_mask(mask, picture, limits), picture.min_side)
    if specimen == "all":
        return develop(picture, extent, colour, repair=False)

    extent, excluded = _without(picture, extent, _missing(picture, extent))
    searched = extent.box
    stated = [picture.box_of(bar).within(searched) for bar in picture.stated_bars]
    findings = search(
        filled(luma_of(picture, extent), extent.valid),
        None if picture.rgb is None else extent.blanked(picture.rgb),
        [bar.relative_to(searched) for bar in stated if bar.area],
    )
    extent, more = _without(
        picture, extent, [one.placed(1, searched) for one in findings.intrusions]
    )
    bar = findings.scale_bar and _ends(picture, findings.scale_bar.moved(*searched[:2]))
    found = develop(picture, extent, colour, repair=True, plains=findings.plains)
    return replace(found, excluded=(*excluded, *more), scale_bar=bar)


def _masked(extent: Extent, kept: Mask, min_side: int) -> Extent:
    extent = Extent.around(kept[extent.box.slices], extent.box)
    least = min(min_side, MIN_SIDE_FOR_LENGTHS)
    if min(extent.box.shape) < least:
        rows, columns = extent.box.shape
        raise InvalidMask(
            f"The mask keeps an area of {columns}×{rows} px, and at least {least} px each way is "
            "needed. Make the specimen non-zero in the mask, and check that any region holds it."
        )
    return extent


def _missing(picture: Picture, extent: Extent) -> list[Intrusion]:
    if picture.missing is None:
        return []
    gaps = picture.missing[extent.box.slices] & (True if extent.valid is None else extent.valid)
    # The loader mends specks from their neighbours, while they are rare.
    if gaps.mean() < SPECKS:
        gaps = grown(grown(gaps, -1), 1)
    return [intrusion_at("missing", gaps).placed(1, extent.box)] if gaps.any() else []


def _without(
    picture: Picture, extent: Extent, intrusions: list[Intrusion]
) -> tuple[Extent, list[Exclusion]]:
    """What the intrusions leave, and a record of those that took anything."""
    extent, taken = extent.without(intrusions)
    if taken and min(extent.box.shape) < _NARROWEST_PX:
        raise BlankImage(
            "No specimen is left once missing areas, bars and borders are left out. Check the "
            "page, the mask and the region, or set specimen to all."
        )
    regions = [picture.region_of(one.box) for one in taken]
    return extent, [
        Exclusion(one.kind, (at.x, at.y, at.width, at.height))
        for one, at in zip(taken, regions, strict=True)
    ]


def _ends(picture: Picture, bar: Box) -> tuple[Point, Point]:
    at = picture.region_of(bar)
    height = at.height / picture.row_scale
    if at.width >= at.height:
        return (at.x, at.y + height / 2), (at.x + at.width, at.y + height / 2)
    return (at.x + at.width / 2, at.y), (at.x + at.width / 2, at.y + height)
