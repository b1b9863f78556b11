"""From an image to its specimen."""

from dataclasses import replace

from texture_scale.errors import BlankImage, InvalidMask
from texture_scale.image.arithmetic import default_arithmetic
from texture_scale.image.box import Box
from texture_scale.image.caution import Caution
from texture_scale.image.choices import check_choices
from texture_scale.image.picture import MIN_SIDE_FOR_LENGTHS, Picture
from texture_scale.image.region import RegionLike
from texture_scale.reading import ImageLike, Limits, load
from texture_scale.reading.limits import DEFAULT_LIMITS
from texture_scale.specimen import camera, shading
from texture_scale.specimen.colour import CHANNELS, channel, colour_weights, mixed
from texture_scale.specimen.extent import Extent
from texture_scale.specimen.filling import filled
from texture_scale.specimen.found import Exclusion, Point, Specimen
from texture_scale.specimen.intrusion import Intrusion, grown, intrusion_at
from texture_scale.specimen.masks import MaskLike, read_mask
from texture_scale.specimen.plains import Plains
from texture_scale.specimen.search import search
from texture_scale.types import Grey, Mask

SpecimenLike = ImageLike | Specimen

# The loader mends specks of missing data from their neighbours, while they are this rare.
_SPECKS = 0.02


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
        return _developed(picture, extent, colour, repair=False)

    extent, excluded = _without(picture, extent, _missing(picture, extent))
    searched = extent.box
    stated = [picture.box_of(bar).within(searched) for bar in picture.stated_bars]
    findings = search(
        _covered(picture.grey[searched.slices], extent.valid),
        None if picture.rgb is None else extent.blanked(picture.rgb),
        [bar.relative_to(searched) for bar in stated if bar.area],
    )
    extent, more = _without(
        picture, extent, [one.placed(1, searched) for one in findings.intrusions]
    )
    plains = None if more else findings.plains
    bar = findings.scale_bar and _ends(picture, findings.scale_bar.moved(*searched[:2]))
    found = _developed(picture, extent, colour, repair=True, plains=plains)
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
    if gaps.mean() < _SPECKS:
        gaps = grown(grown(gaps, -1), 1)
    return [intrusion_at("missing", gaps).placed(1, extent.box)] if gaps.any() else []


def _without(
    picture: Picture, extent: Extent, intrusions: list[Intrusion]
) -> tuple[Extent, list[Exclusion]]:
    """What the intrusions leave, and a record of those that took anything."""
    extent, taken = extent.without(intrusions)
    if not extent.box.area:
        raise BlankImage("No specimen is left to measure. Check the page, the mask and the region.")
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


def _covered(grey: Grey, valid: Mask | None) -> Grey:
    return grey if valid is None else filled(grey, valid)


def _developed(
    picture: Picture, extent: Extent, colour: str, repair: bool, plains: Plains | None = None
) -> Specimen:
    """The specimen's pixels in the colour that is to be measured."""
    box, valid = extent.box, extent.valid
    plain, weights = picture.grey[box.slices], None
    if picture.rgb is not None and colour in CHANNELS:
        plain, plains = channel(picture.rgb[box.slices], colour), None
    elif picture.rgb is not None and colour == "auto":
        weights = colour_weights(extent.blanked(picture.rgb))
    name = colour if picture.rgb is not None and colour in CHANNELS else "luma"

    def prepared(grey: Grey, plains: Plains | None) -> tuple[Grey, list[Caution]]:
        return _repaired(grey, valid, plains) if repair else (_covered(grey, valid), [])

    grey, warnings = lightness, _ = prepared(plain, plains)
    if picture.rgb is not None and weights is not None:
        name, plain = "mix", mixed(picture.rgb[box.slices], weights)
        grey, warnings = prepared(plain, None)
    if clipped := camera.clipped_share(plain, valid):
        warnings.append(camera.clipping_caution(clipped))
    return Specimen(
        picture,
        box,
        grey,
        lightness,
        valid,
        name,
        warnings=tuple(warnings),
        clipped=clipped,
        colour_counts=picture.rgb is not None and colour == "auto",
    )


def _repaired(grey: Grey, valid: Mask | None, plains: Plains | None) -> tuple[Grey, list[Caution]]:
    """Filled where it is not `valid`, and without a raw mosaic or tile shading."""
    warnings = []
    if (sites := camera.mosaic_sites(grey, valid)) is None:
        grey = _covered(grey, valid)
    else:
        grey = camera.without_mosaic(_covered(camera.balanced(grey, sites), valid))
        warnings.append(camera.MOSAIC_REMOVED)
    plains = plains if plains and not warnings else Plains(grey)
    if curves := shading.tile_shading(plains.cells, plains.cell_px):
        grey = shading.without_shading(grey, curves)
        warnings.append(shading.SHADING_REMOVED)
    return grey, warnings
