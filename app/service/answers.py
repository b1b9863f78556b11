"""The shapes of the calculator's answers, for the OpenAPI schema."""

from dataclasses import fields
from typing import Annotated, Any, get_type_hints

from fastapi import Response
from pydantic import BaseModel, Field, create_model

from texture_scale.estimation.window import Estimate
from texture_scale.image.region import Region
from texture_scale.mapping.result import ScaleMap
from texture_scale.matching.search import Match
from texture_scale.reading import Plane
from texture_scale.result import Measurement
from texture_scale.structure.result import Structure
from texture_scale_app.wording import Statement

ScaleBar = Annotated[
    tuple[tuple[float, float], tuple[float, float]] | None,
    Field(description="The two ends of a scale bar that was found in the picture, as x and y."),
]
ScanDpi = Annotated[
    float | None,
    Field(description="The file's resolution, if it may be a scanner's. It is not used unasked."),
]


class Explanation(BaseModel):
    """What the page shows beside an estimate, all in the 640 px frame."""

    frame: str = Field(description="The judged square, as a JPEG data URL.")
    bif_map: str = Field(description="The local shape at each of its pixels, as a PNG data URL.")
    bif_sigma_px_640: float = Field(description="The filter scale of that map.")
    curve_windows_px_640: list[float] = Field(
        description="The standard deviations of the Gaussians that pool those shapes."
    )
    curve_log_variance: list[float] = Field(description="Natural log of the variance left at each.")


class Wording(BaseModel):
    """A result for people. The wording may change between versions."""

    statements: list[Statement] = Field(description="What the result says, the main answer first.")
    whole_picture: str | None = Field(
        description="The image with all that was not measured hatched, as a JPEG data URL. "
        "Null if all of it was measured."
    )
    scale_bar: ScaleBar
    scan_dpi: ScanDpi


def _answer(result: type, **changed: Any) -> type[BaseModel]:
    """A result's own fields, with those that the service adds or writes differently."""
    hints = get_type_hints(result)
    common = fields(Measurement)  # They come last, as in the JSON.
    names = [field.name for field in sorted(fields(result), key=common.__contains__)]
    every = {
        **{name: hints[name] for name in names},
        "overlay": (str | None, Field(None, description="With `overlay=true`: a PNG data URL.")),
        "description": (Wording | None, Field(None, description="With `describe=true`.")),
        **changed,
    }
    return create_model(result.__name__, **every)


EstimateAnswer = _answer(
    Estimate,
    estimate_id=(str, Field(description="Signed token for `POST /feedback`.")),
    explanation=(Explanation | None, Field(None, description="With `explain=true`.")),
)
StructureAnswer = _answer(Structure)
MapAnswer = _answer(ScaleMap, jnd=list[list[float | None]])
# Every dataclass in an answer is one of these, or is held by one.
DATACLASSES = (Estimate, Structure, ScaleMap, Match, Plane, Statement)


class Preview(BaseModel):
    """One whole plane, as the service reads it."""

    picture: str = Field(description="The plane, as a JPEG data URL.")
    image_width_px: int = Field(description="The upright original's width.")
    image_height_px: int = Field(description="Its height.")
    row_scale: float = Field(
        description="A pixel's height over its width. The picture allows for it."
    )
    specimen_region: Region = Field(description="The rectangle round the specimen.")
    scale_bar: ScaleBar
    scan_dpi: ScanDpi
    planes: list[Plane] = Field(description="Every plane of the file.")


def also_as(*formats: str) -> dict[int | str, dict[str, Any]]:
    """Declare that a route can answer with these kinds of image instead of JSON."""
    binary = {"schema": {"type": "string", "format": "binary"}}
    return {200: {"content": {f"image/{format}": binary for format in formats}}}


def respond(body: bytes, format: str) -> Response:
    return Response(body, media_type="application/json" if format == "json" else f"image/{format}")
