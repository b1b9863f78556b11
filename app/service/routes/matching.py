"""Similarity of two uploaded images, and the Compare page."""

from typing import Annotated, Any, Literal

from fastapi import APIRouter, UploadFile
from fastapi.responses import HTMLResponse
from pydantic import Field

from texture_scale.matching.descriptors import DEFAULT_DESCRIPTOR, find_descriptor
from texture_scale.matching.meaning import meaning_of
from texture_scale.matching.search import Match
from texture_scale.reading.formats import SUFFIXES
from texture_scale_app.service import pages
from texture_scale_app.service.context import Service
from texture_scale_app.service.forms import (
    ColourChoice,
    ImageForm,
    MaskFile,
    Page,
    PixelSize,
    RegionText,
    SpecimenChoice,
    UploadForm,
    form_of,
    read,
)
from texture_scale_app.service.jobs import matching as jobs
from texture_scale_app.service.jobs.upload import Upload
from texture_scale_app.settings import Settings

router = APIRouter(tags=["Compare"])

_ON_PAGE = {
    DEFAULT_DESCRIPTOR: "Shapes and patterns (most accurate)",
    "sdocs": "Contour segments (SDoCS)",
    "bif-columns": "Shapes alone (BIF columns)",
}


class SimilarityForm(UploadForm):
    a: UploadFile = Field(description="One image file. It is never written to disk.")
    b: UploadFile = Field(description="The other image file.")
    descriptor: str = Field(
        DEFAULT_DESCRIPTOR,
        max_length=32,
        description="How each texture is described. The default is the most accurate: "
        "`fusion`, `sdocs`, a setting such as `sdocs-36-7`, `bif-columns`, "
        "`chain-codes` or `lbp`.",
    )
    region_a: RegionText = None
    region_b: RegionText = None
    page_a: Page = None
    page_b: Page = None
    pixel_size_a: PixelSize = None
    pixel_size_b: PixelSize = None
    mask_a: MaskFile = None
    mask_b: MaskFile = None
    specimen: SpecimenChoice = "auto"
    colour: ColourChoice = "auto"

    async def upload(self, side: Literal["a", "b"], settings: Settings) -> Upload:
        own = {name: getattr(self, f"{name}_{side}") for name in ("page", "region", "pixel_size")}
        mask = getattr(self, f"mask_{side}")
        return Upload(
            await read(getattr(self, side)),
            self.limits(settings),
            mask=await read(mask) if mask else None,
            specimen=self.specimen,
            colour=self.colour,
            **own,
        )


@router.post("/similarity", response_model=Match)
async def similarity(
    service: Service, form: Annotated[SimilarityForm, form_of(SimilarityForm)]
) -> Any:
    """How alike two textures look, from 0 to 1. Symmetric, and 1 for identical images."""
    find_descriptor(form.descriptor)
    a, b = await form.upload("a", service.settings), await form.upload("b", service.settings)
    return await service.run(jobs.similarity, a, b, form.descriptor)


@router.get("/compare", include_in_schema=False)
def page(service: Service) -> HTMLResponse:
    descriptors = [
        (name, label, meaning_of(find_descriptor(name).name)) for name, label in _ON_PAGE.items()
    ]
    return pages.page(service, "compare.html", descriptors=descriptors, suffixes=sorted(SUFFIXES))


@router.post("/compare/portrait", include_in_schema=False)
async def portrait(service: Service, form: Annotated[ImageForm, form_of(ImageForm)]) -> Any:
    upload = await form.upload(service.settings)
    return await service.run(jobs.portrait, upload, service.settings.model)
