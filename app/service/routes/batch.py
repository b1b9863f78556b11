"""The batch page. The browser holds the queue and the rows, so the server remembers nothing."""

from typing import Annotated, Any

from fastapi import APIRouter, Response, UploadFile
from fastapi.responses import HTMLResponse
from pydantic import Field

from texture_scale.experiments.discovery import IMAGE_SUFFIXES
from texture_scale.experiments.summary import READ_COLUMNS
from texture_scale.reading.formats import HEAD_BYTES
from texture_scale_app.batch.report import CARDS_PER_GROUP
from texture_scale_app.batch.wording import COLUMNS
from texture_scale_app.service import pages
from texture_scale_app.service.context import Service
from texture_scale_app.service.forms import (
    ColourChoice,
    MethodName,
    Page,
    PixelSize,
    RegionText,
    SpecimenChoice,
    UploadForm,
    form_of,
    read,
)
from texture_scale_app.service.jobs import batch as jobs

router = APIRouter(include_in_schema=False)

_MAX_LIST_BYTES = 64 * 2**20

_Word = Annotated[str, Field(max_length=64)]


class SettingsForm(UploadForm):
    """The command's options, under the same names."""

    command: _Word = "analyse"
    method: MethodName = None
    page: Page = None
    pixel_size: PixelSize = None
    region: RegionText = None
    specimen: SpecimenChoice = "auto"
    colour: ColourChoice = "auto"
    precision: _Word | None = None
    length_range: _Word | None = None

    def settings(self, service: Service) -> jobs.Settings:
        given = self.model_dump(include=set(SettingsForm.model_fields) - {"downscale"})
        return jobs.Settings(self.limits(service.settings), service.settings.model, **given)


class ListForm(UploadForm):
    """A JSON list goes as a file, since other bodies are capped at a small size."""

    items: UploadFile


class PlanForm(SettingsForm, ListForm):
    sheet: UploadFile | None = None


class RowsForm(SettingsForm):
    image: UploadFile
    mask: UploadFile | None = None
    start: int = Field(0, ge=0)


class TableForm(ListForm):
    command: _Word = "analyse"
    control: Annotated[str | None, Field(max_length=jobs.LONGEST_TEXT)] = None


_List = Annotated[ListForm, form_of(ListForm)]
_Table = Annotated[TableForm, form_of(TableForm)]


@router.get("/batch")
def page(service: Service) -> HTMLResponse:
    facts = {
        "suffixes": IMAGE_SUFFIXES,
        "headBytes": HEAD_BYTES,
        "summarised": READ_COLUMNS,
        "cardsPerGroup": CARDS_PER_GROUP,
        "headings": {command: [c.heading for c in own] for command, own in COLUMNS.items()},
    }
    return pages.page(service, "batch/page.html", facts=facts)


@router.post("/batch/recognise")
async def recognise(service: Service, form: _List) -> list[bool]:
    """Which of some files are images, from `HEAD_BYTES` of each, laid end to end."""
    return await service.run(jobs.recognise, await _bounded(form.items))


@router.post("/batch/plan")
async def plan(service: Service, form: Annotated[PlanForm, form_of(PlanForm)]) -> Any:
    sheet = await _bounded(form.sheet) if form.sheet else None
    return await service.run(jobs.plan, await _bounded(form.items), sheet, form.settings(service))


@router.post("/batch/rows")
async def rows(service: Service, form: Annotated[RowsForm, form_of(RowsForm)]) -> Any:
    image, mask = await read(form.image), await read(form.mask) if form.mask else None
    return await service.run(jobs.rows, image, mask, form.settings(service), form.start)


@router.post("/batch/control")
async def control(service: Service, form: _List) -> str | None:
    return await service.run(jobs.control, await _bounded(form.items))


@router.post("/batch/means")
async def means(service: Service, form: _Table) -> HTMLResponse:
    return HTMLResponse(await service.run(jobs.means, await _bounded(form.items), form.control))


@router.post("/batch/csv")
async def csv(service: Service, form: _Table) -> Response:
    text = await service.run(jobs.csv, await _bounded(form.items), form.command)
    return pages.csv_download(text, "texture-scale.csv")


@router.post("/batch/summary")
async def summary(service: Service, form: _Table) -> Response:
    text = await service.run(jobs.summary_csv, await _bounded(form.items), form.control)
    return pages.csv_download(text, "texture-scale-summary.csv")


@router.post("/batch/report")
async def report(service: Service, form: _Table) -> HTMLResponse:
    html = await service.run(jobs.report, await _bounded(form.items), form.command, form.control)
    return HTMLResponse(html, headers={"Content-Disposition": "attachment"})


async def _bounded(file: UploadFile) -> bytes:
    if (file.size or 0) > _MAX_LIST_BYTES:
        raise jobs.too_many()
    return await read(file)
