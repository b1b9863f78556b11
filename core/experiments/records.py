"""From one part of an image to its record. The library, the command and the page all end here."""

from dataclasses import asdict, dataclass

from texture_scale.errors import TextureScaleError
from texture_scale.estimation.blankness import shows_nothing
from texture_scale.experiments.parts import Part
from texture_scale.experiments.recipe import Recipe
from texture_scale.experiments.rows import Record
from texture_scale.experiments.samples import Selection
from texture_scale.image.picture import Picture
from texture_scale.image.region import Region
from texture_scale.reading import Limits, OpenImage
from texture_scale.reading.planes import plane_index
from texture_scale.result import Measurement
from texture_scale.specimen import MaskLike, Specimen, find_specimen
from texture_scale.specimen.masks import read_mask

_PLACE = ("page", "series", "channel", "z", "t", "depth_um", "time_s")
_LEAST_IN_MASK = 0.5


@dataclass(frozen=True)
class Measured:
    """`record` is None for an empty tile. Only a good one has a result and a specimen."""

    record: Record | None
    result: Measurement | None = None
    found: Specimen | None = None


def measure_part(recipe: Recipe, image: OpenImage, selection: Selection, part: Part) -> Measured:
    """Never raises: a failure is a record too."""
    place = place_of(part)
    pixel: Record = {}
    try:
        plane = image.planes[plane_index(image.planes, part.page)]
        place = {name: getattr(plane, name) for name in _PLACE} | place
        # An image that is blank or too small still has a pixel size to report.
        stated, given = image.pixel(part.page), selection.pixel_size_um
        pixel["pixel_size_um"] = given or stated.width_um
        pixel["pixel_size_source"] = "given" if given else stated.source
        region = part.tile or selection.region
        picture = image.load(part.page, recipe.limits, region)
        if part.tile and _is_empty(picture, part.tile, selection.mask, recipe.limits):
            return Measured(None)
        found = find_specimen(
            picture,
            region,
            pixel_size=selection.pixel_size_um,
            mask=selection.mask,
            specimen=selection.specimen,
            colour=selection.colour,
            limits=recipe.limits,
        )
        result = recipe.apply(found)
        blur = {"blur_px": found.blur_px}
        blur["blur_um"] = found.blur_px and found.picture.micrometres(found.blur_px)
        return Measured(place | result.to_dict() | blur, result, found)
    except TextureScaleError as error:
        if part.tile and error.code == "blank_image":
            return Measured(None)
        return Measured(place | pixel | failure(error))
    except Exception as error:  # One odd image must not end a run of a million.
        message = f"Measuring failed unexpectedly with {type(error).__name__}."
        return Measured(place | {"error": {"code": "internal_error", "message": message}})


def _is_empty(picture: Picture, tile: Region, mask: MaskLike | None, limits: Limits) -> bool:
    """Whether a tile is bare glass, or lies mostly outside the mask."""
    box = picture.chosen_box(tile).slices
    if mask is not None and read_mask(mask, picture, limits)[box].mean() < _LEAST_IN_MASK:
        return True
    rounded = picture.rgb is not None and picture.rgb.dtype.kind == "u"
    return shows_nothing(picture.grey[box], rounded)


def place_of(part: Part | None) -> Record:
    """Where a record lies in its file, as far as is known without reading that."""
    if part and part.tile:
        return {"page": part.page, "tile": asdict(part.tile)}
    return {"page": part and part.page}


def failure(error: TextureScaleError) -> Record:
    return {"error": {"code": error.code, "message": str(error)}}
