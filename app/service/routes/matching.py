"""Similarity of two uploaded images, and the Compare page."""

from typing import Annotated, Any

from fastapi import APIRouter, UploadFile
from fastapi.responses import HTMLResponse
from pydantic import Field

from texture_scale.matching.descriptors import DEFAULT_DESCRIPTOR, find_descriptor
from texture_scale.matching.meaning import meaning_of
from texture_scale.matching.search import Match
from texture_scale_app.service import pages
from texture_scale_app.service.context import Service
from texture_scale_app.service.forms import (
    ImageForm,
    Page,
    PixelSize,
    RegionText,
    UploadForm,
    form_of,
    read,
)
from texture_scale_app.service.jobs import matching as jobs
from texture_scale_app.service.jobs.upload import Upload

router = APIRouter(tags=["Compare"])

_ON_PAGE = {
    DEFAULT_DESCRIPTOR: "Shapes and patterns (most accurate)",
    "sdocs": "Contour segments (SDoCS)",
    "bif-columns": "Shapes alone (BIF columns)",
}


class SimilarityForm(UploadForm):
    a: UploadFile = Field(description="One image file. It is never written to disk.")
    b: UploadFile = Field(description="The other.")
    descriptor: str = Field(
        DEFAULT_DESCRIPTOR,
        max_length=32,
        description="`fusion`, `sdocs`, a setting such as `sdocs-36-7`, `bif-columns`, "
        "`chain-codes` or `lbp`.",
    )
    region_a: RegionText = None
    region_b: RegionText = None
    page_a: Page = None
    page_b: Page = None
    pixel_size_a: PixelSize = None
    pixel_size_b: PixelSize = None


@router.post("/similarity", response_model=Match)
async def similarity(
    service: Service, form: Annotated[SimilarityForm, form_of(SimilarityForm)]
) -> Any:
    """How alike two textures look, from 0 to 1. Symmetric, and 1 for identical images."""
    find_descriptor(form.descriptor)
    limits = form.limits(service.settings)
    a = Upload(await read(form.a), limits, form.page_a, form.region_a, form.pixel_size_a)
    b = Upload(await read(form.b), limits, form.page_b, form.region_b, form.pixel_size_b)
    return await service.run(jobs.similarity, a, b, form.descriptor)


@router.get("/compare", include_in_schema=False)
def page(service: Service) -> HTMLResponse:
    descriptors = [
        (name, label, meaning_of(find_descriptor(name).name)) for name, label in _ON_PAGE.items()
    ]
    return pages.page(service, "compare.html", descriptors=descriptors)


@router.post("/compare/portrait", include_in_schema=False)
async def portrait(service: Service, form: Annotated[ImageForm, form_of(ImageForm)]) -> Any:
    upload = await form.upload(service.settings)
    return await service.run(jobs.portrait, upload, service.settings.model)
