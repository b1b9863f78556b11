"""The shapes of the calculator's answers, for the OpenAPI schema."""

import dataclasses
import inspect
from typing import Any, get_type_hints

from fastapi import Response
from fastapi.responses import JSONResponse
from pydantic import BaseModel, Field, create_model

from texture_scale.estimation.window import Estimate
from texture_scale.mapping.result import ScaleMap
from texture_scale.reading import Plane
from texture_scale.structure.result import Structure


class Explanation(BaseModel):
    """What the page shows beside an estimate, all in the 640 px frame."""

    frame: str = Field(description="The analysed square, as a JPEG data URL.")
    bif_map: str = Field(description="Its Basic Image Features, as a PNG data URL.")
    bif_sigma_px_640: float = Field(description="The filter scale of that map.")
    curve_windows_px_640: list[float] = Field(description="Gaussian windows' standard deviations.")
    curve_log_variance: list[float] = Field(description="Natural log of the variance left at each.")


def _answer(result: type, **fields: Any) -> type[BaseModel]:
    """A result's own fields, with those that the service adds or writes differently."""
    overlay = (str | None, Field(None, description="With `overlay=true`: a PNG data URL."))
    hints = get_type_hints(result)
    every = {f.name: hints[f.name] for f in dataclasses.fields(result)}
    every |= {"overlay": overlay, **fields}
    return create_model(result.__name__, __doc__=inspect.getdoc(result), **every)


EstimateAnswer = _answer(
    Estimate,
    estimate_id=(str, Field(description="Signed token for `POST /feedback`.")),
    explanation=(Explanation | None, Field(None, description="With `explain=true`.")),
)
StructureAnswer = _answer(Structure)
MapAnswer = _answer(ScaleMap, jnd=list[list[float | None]])


class Preview(BaseModel):
    picture: str = Field(description="The whole plane in grey, as a JPEG data URL.")
    image_width_px: int
    image_height_px: int
    row_scale: float = Field(
        description="A pixel's height over its width. The picture allows for it."
    )
    planes: list[Plane]


def also_as(*formats: str) -> dict[int | str, dict[str, Any]]:
    """Declare that a route can answer with these kinds of image instead of JSON."""
    binary = {"schema": {"type": "string", "format": "binary"}}
    return {200: {"content": {f"image/{format}": binary for format in formats}}}


def respond(answer: dict[str, Any] | bytes, format: str) -> Response:
    if isinstance(answer, bytes):
        return Response(answer, media_type=f"image/{format}")
    return JSONResponse(answer)
