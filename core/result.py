"""What every result holds and can do: say what was measured, become JSON, and draw itself."""

from abc import ABC, abstractmethod
from dataclasses import InitVar, asdict, dataclass, fields
from typing import Any, TypedDict

from PIL import Image

from texture_scale.drawing.backdrop import backdrop, png_bytes
from texture_scale.image.arithmetic import default_arithmetic
from texture_scale.image.caution import Caution
from texture_scale.image.frame import FRAME_PX
from texture_scale.image.region import Region
from texture_scale.specimen import Exclusion, Specimen
from texture_scale.types import Samples

__all__ = ["Caution", "Measurement", "common_fields"]

_THUMBNAIL_PX = FRAME_PX // 2


@dataclass(frozen=True, kw_only=True)
class Measurement(ABC):
    """Base of the frozen dataclasses whose fields are the JSON's keys.

    Each also has a `region`: the part that its picture shows, or None for the whole image.

    Attributes:
        specimen_region: The rectangle round the specimen. It is the same for every measure.
        excluded: What was left out unasked.
        colour: What was measured: `luma`, `red`, `green`, `blue`, or a `mix` of the three.
        image_width_px: The width of the upright image.
        image_height_px: Its height.
        pixel_size_um: The width of one pixel, if it is known.
        pixel_size_source: Where the pixel size came from.
        warnings: Reasons to doubt the result, each with what to do.
    """

    specimen_region: Region
    excluded: list[Exclusion]
    colour: str
    image_width_px: int
    image_height_px: int
    pixel_size_um: float | None
    pixel_size_source: str | None
    warnings: list[Caution]
    # Not a field, so it stays out of the JSON, yet `dataclasses.replace` carries it over.
    thumbnail: InitVar[Image.Image | None] = None

    def __post_init__(self, thumbnail: Image.Image | None) -> None:
        vars(self)["thumbnail"] = thumbnail

    def to_dict(self) -> dict[str, Any]:
        """The measure's own fields, and then the common ones."""
        own = asdict(self)
        common = {field.name: own.pop(field.name) for field in fields(Measurement)}
        return own | common

    @default_arithmetic
    def overlay(self, analysed: Specimen | Samples | None = None) -> Image.Image:
        """The result drawn over a thumbnail, or larger over its `Specimen` or `region`'s pixels."""
        if isinstance(analysed, Specimen):
            under = analysed.part(vars(self)["region"]).backdrop(FRAME_PX)
        else:
            under = vars(self)["thumbnail"] if analysed is None else backdrop(analysed, FRAME_PX)
        return self._draw(under.convert("RGB"))

    @abstractmethod
    def _draw(self, canvas: Image.Image) -> Image.Image:
        """Draw on `canvas`, which shows exactly the analysed area at any zoom."""

    def _repr_png_(self) -> bytes:
        return png_bytes(self.overlay())


class _CommonFields(TypedDict):
    specimen_region: Region
    excluded: list[Exclusion]
    colour: str
    image_width_px: int
    image_height_px: int
    pixel_size_um: float | None
    pixel_size_source: str | None
    thumbnail: Image.Image


def common_fields(found: Specimen, shown: Specimen | None = None) -> _CommonFields:
    """A result's common fields but `warnings`. Its picture is of `shown`, or all of `found`."""
    picture = found.picture
    return _CommonFields(
        specimen_region=found.region,
        excluded=list(found.excluded),
        colour=found.colour,
        image_width_px=picture.width,
        image_height_px=picture.height,
        pixel_size_um=picture.pixel_size_um,
        pixel_size_source=picture.pixel_size_source,
        thumbnail=(shown or found).backdrop(_THUMBNAIL_PX),
    )
