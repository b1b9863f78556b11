"""Measurements of one uploaded image."""

from typing import Annotated, Any, Literal

from fastapi import APIRouter, Response
from pydantic import Field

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
from texture_scale_app.service.jobs.preview import preview as preview_job
from texture_scale_app.settings import Settings

router = APIRouter(tags=["Measure"])


class MeasureForm(ImageForm):
    method: MethodName = None
    format: Literal["json", "png"] = Field(
        "json", description="`png` answers with the result's picture alone."
    )
    overlay: bool = Field(False, description="Add the result's picture to the JSON.")
    describe: bool = Field(False, description="Add the result in words, as the page shows it.")

    def wanted(self, settings: Settings) -> jobs.Wanted:
        return jobs.Wanted(self.method, settings.model, self.format, self.overlay, self.describe)


class EstimateForm(MeasureForm):
    explain: bool = Field(False, description="Add the texture curve and the BIF map.")


class AnalyseForm(MeasureForm):
    precision: str = Field(
        "5%",
        max_length=32,
        description="The relative error that `sampling` is for, such as `0.02` or `2%`.",
    )
    length_range: str | None = Field(
        None,
        max_length=64,
        description="Where to look for the feature length: `8,40` in pixels, or `5um,20um`.",
    )


class MapForm(MeasureForm):
    format: Literal["json", "png", "tiff"] = Field(  # type: ignore[assignment]
        "json", description="`png` is the heat map, and `tiff` the values, for Fiji."
    )


class PreviewForm(PlaneForm):
    side_px: int = Field(1280, ge=64, le=4096, description="The picture's longer side, at most.")
    hatch: bool = Field(False, description="Hatch what would be left out.")


@router.post("/estimate", response_model=EstimateAnswer, responses=also_as("png"))
async def estimate(
    service: Service, form: Annotated[EstimateForm, form_of(EstimateForm)]
) -> Response:
    """The smallest window in which the texture looks consistent, with its 90% interval."""
    upload, wanted = await form.upload(service.settings), form.wanted(service.settings)
    answer = await service.run(jobs.estimate, upload, wanted, form.explain, service.receipts)
    return respond(answer, form.format)


@router.post("/analyse", response_model=StructureAnswer, responses=also_as("png"))
async def analyse(service: Service, form: Annotated[AnalyseForm, form_of(AnalyseForm)]) -> Response:
    """The size of the cells or particles, how much to image, threads, repeat and direction."""
    upload, wanted = await form.upload(service.settings), form.wanted(service.settings)
    answer = await service.run(jobs.analyse, upload, wanted, form.precision, form.length_range)
    return respond(answer, form.format)


@router.post("/map", response_model=MapAnswer, responses=also_as("png", "tiff"))
async def scale_map(service: Service, form: Annotated[MapForm, form_of(MapForm)]) -> Response:
    """Scale from place to place over the specimen."""
    upload, wanted = await form.upload(service.settings), form.wanted(service.settings)
    return respond(await service.run(jobs.scale_map, upload, wanted), form.format)


@router.post("/preview", response_model=Preview)
async def preview(service: Service, form: Annotated[PreviewForm, form_of(PreviewForm)]) -> Any:
    """The image as the service reads it, for browsers, which cannot show TIFF or HEIC."""
    upload = await form.upload(service.settings)
    return await service.run(preview_job, upload, form.side_px, form.hatch)
