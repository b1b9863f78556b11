"""The multipart fields that go with an uploaded image."""

from dataclasses import dataclass, replace
from typing import Annotated, Any, get_args, get_type_hints

from fastapi import APIRouter, Depends, Request, UploadFile
from fastapi.exceptions import RequestValidationError
from fastapi.routing import APIRoute
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from texture_scale.estimators import DEFAULT_METHOD, METHODS
from texture_scale.reading import Limits
from texture_scale_app.service.jobs.upload import Upload
from texture_scale_app.service.multipart import content_of, read_parts
from texture_scale_app.settings import Settings

Page = Annotated[
    int | None, Field(ge=1, description="Plane of a stack or multi-channel file, from 1.")
]
RegionText = Annotated[
    str | None,
    Field(max_length=64, description="The square to analyse: `x,y,size` in the image's pixels."),
]
PixelSize = Annotated[
    str | None,
    Field(max_length=64, description="Such as `0.65um` or `300dpi`. Overrides the file's own."),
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

    async def upload(self, settings: Settings) -> Upload:
        content = await read(self.image)
        return Upload(content, self.limits(settings), self.page, pixel_size=self.pixel_size)


class ImageForm(PlaneForm):
    region: RegionText = None

    async def upload(self, settings: Settings) -> Upload:
        return replace(await super().upload(settings), region=self.region)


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
