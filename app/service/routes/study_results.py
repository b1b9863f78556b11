"""The operator's side of studies: results pages and CSV exports."""

from typing import Annotated

from fastapi import APIRouter, Body, Depends, Path, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import HTMLResponse

from texture_scale.study.stimuli import thumbnail_jpeg
from texture_scale_app.service.context import Service
from texture_scale_app.service.jobs import studies as jobs
from texture_scale_app.service.operator import OPERATOR_ONLY
from texture_scale_app.service.pages import csv_download, page
from texture_scale_app.storage import studies, trials
from texture_scale_app.studies.observers import BY_OPERATOR
from texture_scale_app.studies.reports import Table

router = APIRouter(include_in_schema=False, dependencies=[OPERATOR_ONLY])


def _study(service: Service, study: int) -> studies.Study:
    return studies.by_id(service.database, study)


NumberedStudy = Annotated[studies.Study, Depends(_study)]
Number = Annotated[int, Path(ge=0, le=10**6)]


@router.get("/operator/studies")
def studies_page(service: Service) -> HTMLResponse:
    newest_first = reversed(studies.every(service.database))
    rows = [(study, trials.turnout(service.database, study)) for study in newest_first]
    return page(service, "studies.html", studies=rows)


@router.get("/operator/studies/{study}")
async def study_results_page(service: Service, found: NumberedStudy) -> HTMLResponse:
    report = await service.run(jobs.report, service.database.path, found)

    def render() -> HTMLResponse:
        return page(
            service,
            "study_results.html",
            study=found,
            turnout=trials.turnout(service.database, found),
            numbers={name: number for number, name in enumerate(report.images)},
            report=report,
            BY_OPERATOR=BY_OPERATOR,
        )

    return await run_in_threadpool(render)


@router.get("/operator/studies/{study}/{table}.csv")
async def study_export(service: Service, found: NumberedStudy, table: Table) -> Response:
    text = await service.run(jobs.export, service.database.path, found, table)
    return csv_download(text, f"study-{found.id}-{table}.csv")


@router.get("/operator/studies/{study}/images/{number}.jpg")
def study_thumbnail(service: Service, found: NumberedStudy, number: Number) -> Response:
    image = studies.image(service.database, found, number)
    return Response(thumbnail_jpeg(image.frame), media_type="image/jpeg")


# Another site's form could send a POST with the operator's remembered password, but no PUT.
@router.put("/operator/studies/{study}/participants/P{number}")
def leave_out(
    service: Service,
    found: NumberedStudy,
    number: Number,
    left_out: Annotated[bool, Body(embed=True)],
) -> dict[str, bool]:
    trials.leave_out(service.database, found, number, left_out)
    return {"left_out": left_out}
