"""Measurements of one uploaded image."""

from typing import Annotated, Any, Literal

from fastapi import APIRouter, Response
from pydantic import Field

from texture_scale.estimators import find_method
from texture_scale_app.service.answers import (
    EstimateAnswer,
    MapAnswer,
    Preview,
    StructureAnswer,
    also_as,
    respond,
)
from texture_scale_app.service.context import Service
from texture_scale_app.service.forms import ImageForm, MethodName, PlaneForm, form_of
from texture_scale_app.service.jobs import calculator as jobs

router = APIRouter(tags=["Measure"])


class OverlayForm(ImageForm):
    overlay: bool = Field(False, description="Add the result's picture to the JSON.")


class PictureForm(OverlayForm):
    format: jobs.Format = Field("json", description="`png` answers with the picture alone.")


class EstimateForm(PictureForm):
    method: MethodName = None
    explain: bool = Field(False, description="Add the texture curve and the BIF map.")


class MapForm(OverlayForm):
    format: Literal["json", "png", "tiff"] = Field(
        "json", description="`png` is the heat map, and `tiff` the values, for Fiji."
    )


@router.post("/estimate", response_model=EstimateAnswer, responses=also_as("png"))
async def estimate(
    service: Service, form: Annotated[EstimateForm, form_of(EstimateForm)]
) -> Response:
    """The smallest window in which the texture looks consistent, with its 90% interval."""
    if form.method is not None:
        find_method(form.method)
    answer = await service.run(
        jobs.estimate,
        await form.upload(service.settings),
        form.method,
        service.settings.model,
        form.format,
        form.overlay,
        form.explain,
    )
    if isinstance(answer, dict):
        answer["estimate_id"] = service.receipts.issue(answer)
    return respond(answer, form.format)


@router.post("/analyse", response_model=StructureAnswer, responses=also_as("png"))
async def analyse(service: Service, form: Annotated[PictureForm, form_of(PictureForm)]) -> Response:
    """The structure's own length, its levels, its repeat and its direction."""
    upload = await form.upload(service.settings)
    return respond(await service.run(jobs.analyse, upload, form.format, form.overlay), form.format)


@router.post("/map", response_model=MapAnswer, responses=also_as("png", "tiff"))
async def scale_map(service: Service, form: Annotated[MapForm, form_of(MapForm)]) -> Response:
    """Scale from place to place over the whole image."""
    upload = await form.upload(service.settings)
    answer = await service.run(jobs.scale_map, upload, form.format, form.overlay)
    return respond(answer, form.format)


@router.post("/preview", response_model=Preview)
async def preview(service: Service, form: Annotated[PlaneForm, form_of(PlaneForm)]) -> Any:
    """The image as the service reads it, for browsers, which cannot show TIFF or HEIC."""
    return await service.run(jobs.preview, await form.upload(service.settings))
