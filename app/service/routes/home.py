"""The calculator's page and its examples."""

from fastapi import APIRouter, HTTPException, Response
from fastapi.responses import HTMLResponse

from texture_scale.image.frame import FRAME_PX, LOG2_PX_PER_JND, window_px_640
from texture_scale.thv.bif import CLASS_NAMES
from texture_scale.thv.drawing import COLOURS
from texture_scale_app.service.context import Service
from texture_scale_app.service.jobs import calculator as jobs
from texture_scale_app.service.pages import page
from texture_scale_app.storage.feedback import MAX_COMMENT_LENGTH

router = APIRouter(include_in_schema=False)

_examples: dict[str, bytes] = {}


@router.get("/")
def calculator_page(service: Service) -> HTMLResponse:
    shown = page(
        service,
        "calculator.html",
        examples=jobs.EXAMPLES,
        legend=dict(zip(CLASS_NAMES, COLOURS, strict=True)),
        max_comment_length=MAX_COMMENT_LENGTH,
        share_at_zero=window_px_640(0) / FRAME_PX,
        log2_px_per_jnd=LOG2_PX_PER_JND,
    )
    # It holds nothing private, and with `no-store` a browser would not keep its result for Back.
    shown.headers["Cache-Control"] = "no-cache"
    return shown


@router.get("/examples/{name}.jpg")
async def example(service: Service, name: str) -> Response:
    if name not in jobs.EXAMPLES:
        raise HTTPException(404)
    if name not in _examples:
        _examples[name] = await service.run(jobs.example, name)
    headers = {"Cache-Control": "max-age=3600"}
    return Response(_examples[name], media_type="image/jpeg", headers=headers)
