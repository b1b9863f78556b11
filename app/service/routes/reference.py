"""The API's reference page, drawn from its OpenAPI schema so that it works offline."""

from typing import Any

from fastapi import APIRouter
from fastapi.responses import HTMLResponse

from texture_scale_app.service.context import Service
from texture_scale_app.service.pages import page

router = APIRouter(include_in_schema=False)


@router.get("/docs")
def reference_page(service: Service) -> HTMLResponse:
    schema: dict[str, Any] = service.request.app.openapi()
    return page(service, "reference.html", api=schema, address=service.request.base_url)
