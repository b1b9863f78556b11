"""The operator's side of studies: results pages and CSV exports."""

from typing import Annotated

from fastapi import APIRouter, Depends, Path, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import HTMLResponse

from texture_scale.errors import StudyError
from texture_scale.study.stimuli import thumbnail_jpeg
from texture_scale_app.service.context import Service
from texture_scale_app.service.operator import OPERATOR_ONLY
from texture_scale_app.service.pages import csv_download, page
from texture_scale_app.storage import studies, trials
from texture_scale_app.studies import reports

router = APIRouter(include_in_schema=False, dependencies=[OPERATOR_ONLY])


def _collect(service: Service, study: int) -> reports.Collected:
    return reports.collect(service.database, studies.by_id(service.database, study))


Collected = Annotated[reports.Collected, Depends(_collect)]


@router.get("/operator/studies")
def studies_page(service: Service) -> HTMLResponse:
    newest_first = reversed(studies.every(service.database))
    rows = [(study, trials.turnout(service.database, study)) for study in newest_first]
    return page(service, "studies.html", studies=rows)


@router.get("/operator/studies/{study}")
async def study_results_page(service: Service, collected: Collected) -> HTMLResponse:
    result = problem = None
    try:
        result = await service.run(reports.summary, collected)
    except StudyError as error:
        problem = str(error)
    return page(
        service,
        "study_results.html",
        study=collected.study,
        turnout=await run_in_threadpool(trials.turnout, service.database, collected.study),
        numbers={name: number for number, name in enumerate(collected.estimates)},
        result=result,
        problem=problem,
    )


@router.get("/operator/studies/{study}/{table}.csv")
async def study_export(service: Service, collected: Collected, table: reports.Table) -> Response:
    text, _ = await service.run(reports.export, collected, table)
    return csv_download(text, f"study-{collected.study.id}-{table}.csv")


@router.get("/operator/studies/{study}/images/{number}.jpg")
def study_thumbnail(
    service: Service, study: int, number: Annotated[int, Path(ge=0, le=10**6)]
) -> Response:
    image = studies.image(service.database, studies.by_id(service.database, study), number)
    return Response(thumbnail_jpeg(image.frame), media_type="image/jpeg")
