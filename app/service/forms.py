"""The multipart fields that go with an uploaded image."""

from dataclasses import replace
from typing import Annotated, Any, cast

from fastapi import Depends, File, Request, UploadFile
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel, ConfigDict, Field, ValidationError
from starlette.formparsers import MultiPartParser

from texture_scale.estimators import DEFAULT_METHOD, METHODS
from texture_scale.reading import Limits
from texture_scale_app.service.jobs.upload import Upload
from texture_scale_app.settings import Settings

# Starlette moves uploads over 1 MB to a temporary file. Zero keeps them all in memory.
MultiPartParser.spool_max_size = 0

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
    """Take a file's content, and free the parser's copy."""
    # Unlike `read`, this hands over the buffer itself. A copy would stall every other request.
    content: bytes = cast(Any, file.file)._file.getvalue()
    await file.close()
    return content


def form_of(model: type[BaseModel]) -> Any:
    """A dependency that reads `model` from the form, or from the query string in its place."""

    async def read_form(request: Request, form: BaseModel) -> BaseModel:
        if not request.query_params:
            return form
        try:
            return model.model_validate({**dict(form), **request.query_params})
        except ValidationError as error:
            raise RequestValidationError(error.errors()) from None

    read_form.__annotations__["form"] = Annotated[model, File()]
    return Depends(read_form)
