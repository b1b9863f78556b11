"""Rendering of pages and downloads, and of errors for people."""

from typing import Any

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse, Response
from jinja2 import Environment, PackageLoader, StrictUndefined
from starlette.exceptions import HTTPException

from texture_scale import tables
from texture_scale.errors import TextureScaleError
from texture_scale.estimators import METHODS
from texture_scale.image.choices import COLOUR_CHOICES
from texture_scale.units import DISPLAY_UNITS, TENTHS_BELOW_PX
from texture_scale_app import wording
from texture_scale_app.service.context import Context, context_of
from texture_scale_app.service.errors import diagnose, error_response, too_large
from texture_scale_app.service.headers import SAFE_HEADERS
from texture_scale_app.settings import MIB, Settings
from texture_scale_app.storage import feedback

_templates = Environment(
    loader=PackageLoader("texture_scale_app.templates", ""),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_templates.globals.update(
    QUESTION=feedback.QUESTION,
    RATINGS=feedback.RATINGS,
    METHODS=METHODS,
    COLOURS={name: wording.COLOUR_WORDS.get(name, "automatic") for name in COLOUR_CHOICES},
)

_HEADINGS = {
    401: "Sign in as the operator",
    403: "This page is closed",
    404: "There is nothing at this address",
    410: "This page is closed",
    503: "The service cannot do this just now",
}


def page(service: Context, template: str, **values: Any) -> HTMLResponse:
    """Render a template. Its links start with `root`, which is right under any path prefix."""
    settings, scope = service.settings, service.request.scope
    prefix = settings.root_path.rstrip("/")
    # The path as sent, since a browser does not count an escaped slash as a step.
    depth = scope["raw_path"].count(b"/") - 1
    html = _templates.get_template(template).render(
        root=f"{prefix}/" if prefix else "../" * depth or "./",
        route=getattr(scope.get("route"), "path", None),
        settings=settings,
        lab_model=service.lab_model,
        for_scripts=_for_scripts(settings),
        **values,
    )
    return HTMLResponse(html)


def _for_scripts(settings: Settings) -> dict[str, Any]:
    """What static/js/service.js exports, so that no script repeats a limit or a message."""
    return {
        "max_upload_bytes": settings.max_upload_mb * MIB,
        "too_large": diagnose(too_large(settings.max_upload_mb))[1],
        "job_timeout_s": settings.job_timeout_s,
        "units_um": DISPLAY_UNITS,
        "tenths_below_px": TENTHS_BELOW_PX,
    }


def handle_errors(app: FastAPI) -> None:
    """People get a page for every error. Scripts, which do not ask for HTML, get JSON."""

    async def respond(request: Request, error: Exception) -> Response:
        if "text/html" not in request.headers.get("accept", "") or request.method != "GET":
            return error_response(error)
        status, problem, headers = diagnose(error)
        shown = page(
            await context_of(request),
            "error.html",
            heading=_HEADINGS.get(status, "This page cannot be shown"),
            problem=problem,
            worth_retrying=status in (401, 503),
        )
        # An unexpected error is answered outside the middleware that adds these headers.
        return HTMLResponse(shown.body, status, SAFE_HEADERS | headers)

    for kind in (TextureScaleError, RequestValidationError, HTTPException, Exception):
        app.add_exception_handler(kind, respond)


def csv_download(text: str, file_name: str) -> Response:
    """`file_name` goes into a header, so it must be ours, never a user's."""
    headers = {"Content-Disposition": f'attachment; filename="{file_name}"'}
    return Response(tables.BOM + text, media_type="text/csv", headers=headers)
