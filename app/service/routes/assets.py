"""Styles, scripts and icons."""

from pathlib import Path

from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.staticfiles import StaticFiles

router = APIRouter(include_in_schema=False)

_files = StaticFiles(packages=[("texture_scale_app.static", ".")])
# Windows takes media types from its registry, where scripts are often plain text.
_MEDIA_TYPES = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}


@router.get("/static/{name:path}")
async def asset(name: str, request: Request) -> Response:
    media_type = _MEDIA_TYPES.get(Path(name).suffix)
    if media_type is None:
        raise HTTPException(404)
    response = await _files.get_response(name, request.scope)
    response.headers.update({"Content-Type": media_type, "Cache-Control": "no-cache"})
    return response
