"""The multipart fields that go with an uploaded image."""

from dataclasses import dataclass, replace
from typing import Annotated, Any, get_args, get_type_hints

from fastapi import APIRouter, Depends, Request, UploadFile
from fastapi.exceptions import RequestValidationError
from fastapi.routing import APIRoute
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from texture_scale.estimators import DEFAULT_METHOD, METHODS
from texture_scale.image.choices import COLOUR_CHOICES, SPECIMEN_CHOICES
from texture_scale.reading import Limits
from texture_scale_app.service.errors import Refusal
from texture_scale_app.service.jobs.upload import Upload
from texture_scale_app.service.multipart import content_of, read_parts
from texture_scale_app.settings import Settings

Page = Annotated[
    int | None, Field(ge=1, description="Plane of a stack or multi-channel file, from 1.")
]
RegionText = Annotated[
    str | None,
    Field(
        max_length=64,
        description="The part to measure, in the image's pixels: `x,y,size` for a square, "
        "or `x,y,width,height`.",
    ),
]
PixelSize = Annotated[
    str | None,
    Field(max_length=64, description="Such as `0.65um` or `300dpi`. Overrides the file's own."),
]
MaskFile = Annotated[
    UploadFile | None,
    Field(description="An image file of the same size. Only its non-zero pixels are measured."),
]
SpecimenChoice = Annotated[
    str,
    Field(
        max_length=32,
        description="`auto` leaves out bars, borders, labels and the like. `all` does not.",
        json_schema_extra={"enum": list(SPECIMEN_CHOICES)},
    ),
]
ColourChoice = Annotated[
    str,
    Field(
        max_length=32,
        description="What to measure. `auto` takes the lightness (`luma`), unless that loses "
        "a pattern of colours.",
        json_schema_extra={"enum": list(COLOUR_CHOICES)},
    ),
]
MethodName = Annotated[
    str | None,
    Field(
        max_length=32,
        description=f"One of {', '.join(METHODS)}. The default is {DEFAULT_METHOD}, "
        "or the lab's own model where one is set.",
        examples=[DEFAULT_METHOD],
    ),
]


class UploadForm(BaseModel):
    # A misspelt field would otherwise give a confident answer to another question.
    model_config = ConfigDict(extra="forbid")

    downscale: bool = Field(
        False, description="Accept a larger image. Results stay in the original's pixels."
    )

    def limits(self, settings: Settings) -> Limits:
        max_side = None if self.downscale else settings.max_side
        return Limits(settings.min_side, max_side, settings.max_megapixels * 10**6)


class PlaneForm(UploadForm):
    image: UploadFile = Field(description="The image file. It is never written to disk.")
    page: Page = None
    pixel_size: PixelSize = None
    specimen: SpecimenChoice = "auto"

    async def upload(self, settings: Settings) -> Upload:
        return Upload(
            await read(self.image),
            self.limits(settings),
            self.page,
            pixel_size=self.pixel_size,
            specimen=self.specimen,
        )


class ImageForm(PlaneForm):
    region: RegionText = None
    mask: MaskFile = None
    outline: str | None = Field(
        None,
        max_length=20_000,
        description="In place of a mask: the corners of a polygon, as `x1,y1,x2,y2,…`.",
    )
    colour: ColourChoice = "auto"

    async def upload(self, settings: Settings) -> Upload:
        if self.mask and self.outline:
            raise Refusal(422, "invalid_request", "Send a mask or an outline, not both.")
        return replace(
            await super().upload(settings),
            region=self.region,
            mask=await read(self.mask) if self.mask else None,
            outline=self.outline,
            colour=self.colour,
        )


async def read(file: UploadFile) -> bytes:
    return content_of(file)


@dataclass(frozen=True)
class _FormReader:
    model: type[BaseModel]

    async def __call__(self, request: Request) -> BaseModel:
        try:
            return self.model.model_validate({**await read_parts(request), **request.query_params})
        except ValidationError as error:
            raise RequestValidationError(error.errors(include_input=False)) from None


def form_of(model: type[BaseModel]) -> Any:
    """A dependency that reads `model` from the form, or from the query string in its place."""
    return Depends(_FormReader(model))


def declare_forms(router: APIRouter) -> None:
    """Put each route's form into the OpenAPI schema, since FastAPI does not read it itself."""
    for route in router.routes:
        assert isinstance(route, APIRoute)
        for hint in get_type_hints(route.endpoint, include_extras=True).values():
            reader = getattr(get_args(hint)[-1], "dependency", None) if get_args(hint) else None
            if isinstance(reader, _FormReader):
                content = {"multipart/form-data": {"schema": reader.model.model_json_schema()}}
                route.openapi_extra = {"requestBody": {"required": True, "content": content}}
