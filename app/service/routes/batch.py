"""The batch page. The browser holds the queue and the rows, so the server remembers nothing."""

from typing import Annotated, Any

from fastapi import APIRouter, Response, UploadFile
from fastapi.responses import HTMLResponse

from texture_scale.estimators import find_method
from texture_scale.reading.formats import HEAD_BYTES
from texture_scale_app.batch.discovery import IMAGE_SUFFIXES
from texture_scale_app.batch.summary import summarised_columns
from texture_scale_app.service import pages
from texture_scale_app.service.context import Service
from texture_scale_app.service.forms import (
    ImageForm,
    MethodName,
    PixelSize,
    RegionText,
    UploadForm,
    form_of,
    read,
)
from texture_scale_app.service.jobs import batch as jobs

router = APIRouter(include_in_schema=False)

_MAX_LIST_BYTES = 20 * 2**20


class ListForm(UploadForm):
    """A JSON list goes as a file, since other bodies are capped at a small size."""

    items: UploadFile


class PlanForm(ListForm):
    sheet: UploadFile | None = None
    pixel_size: PixelSize = None
    region: RegionText = None


class RowsForm(ImageForm):
    method: MethodName = None


@router.get("/batch")
def page(service: Service) -> HTMLResponse:
    facts = {
        "data-suffixes": " ".join(IMAGE_SUFFIXES),
        "data-head-bytes": HEAD_BYTES,
        "data-summarised": " ".join(summarised_columns("estimate")),
    }
    return pages.page(service, "batch/page.html", facts=facts)


@router.post("/batch/recognise")
async def recognise(service: Service, form: Annotated[ListForm, form_of(ListForm)]) -> list[bool]:
    """Which of some files are images, from `HEAD_BYTES` of each, laid end to end."""
    return await service.run(jobs.recognise, await _bounded(form.items))


@router.post("/batch/plan")
async def plan(service: Service, form: Annotated[PlanForm, form_of(PlanForm)]) -> Any:
    sheet = await _bounded(form.sheet) if form.sheet else None
    names = await _bounded(form.items)
    return await service.run(jobs.plan, names, sheet, form.pixel_size, form.region)


@router.post("/batch/rows")
async def rows(service: Service, form: Annotated[RowsForm, form_of(RowsForm)]) -> Any:
    if form.method is not None:
        find_method(form.method)
    upload = await form.upload(service.settings)
    return await service.run(jobs.rows, upload, form.method, service.settings.model)


@router.post("/batch/means")
async def means(service: Service, form: Annotated[ListForm, form_of(ListForm)]) -> HTMLResponse:
    return HTMLResponse(await service.run(jobs.means, await _bounded(form.items)))


@router.post("/batch/csv")
async def csv(service: Service, form: Annotated[ListForm, form_of(ListForm)]) -> Response:
    text = await service.run(jobs.csv, await _bounded(form.items))
    return pages.csv_download(text, "texture-scale.csv")


async def _bounded(file: UploadFile) -> bytes:
    if (file.size or 0) > _MAX_LIST_BYTES:
        raise jobs.too_many()
    return await read(file)
