"""A multipart body, read into memory. Starlette's own parser would spool a large file to disk."""

import io
import math

from fastapi import Request, UploadFile
from python_multipart.multipart import Field, File, FormParser, parse_options_header
from starlette.requests import ClientDisconnect

from texture_scale_app.service.errors import Refusal, client_left

# Several times the fields of the largest form.
_MAX_PARTS = 100


async def read_parts(request: Request) -> dict[str, str | UploadFile]:
    """The fields and files by name. Those left empty, as a browser sends them, are left out."""
    kind, options = parse_options_header(request.headers.get("content-type"))
    if kind.lower() != b"multipart/form-data":
        return {}
    parts: list[tuple[bytes | None, str | UploadFile]] = []

    def keep(name: bytes | None, value: str | UploadFile) -> None:
        parts.append((name, value))
        if len(parts) > _MAX_PARTS:
            raise ValueError("too many parts")

    def on_field(field: Field) -> None:
        keep(field.field_name, _text(field.value))

    def on_file(file: File) -> None:
        chosen = file.file_name or file.size
        keep(file.field_name, UploadFile(file.file_object, size=file.size) if chosen else "")

    parser = None
    try:
        parser = FormParser(
            "multipart/form-data",
            on_field,
            on_file,
            boundary=options.get(b"boundary"),
            config={"MAX_MEMORY_FILE_SIZE": math.inf},
        )
        async for chunk in request.stream():
            parser.write(chunk)
        parser.finalize()
    except ValueError:
        message = "The body is not well-formed multipart form data. Send it as curl -F does."
        raise Refusal(400, "bad_request", message) from None
    except ClientDisconnect:
        raise client_left() from None
    finally:
        if parser:
            parser.parser = None  # A cycle, which would hold the upload until a full collection.
    return {_text(name): value for name, value in parts if value}


def content_of(file: UploadFile) -> bytes:
    """Hand over a part's buffer itself. A copy would stall every other request."""
    assert isinstance(file.file, io.BytesIO)
    return file.file.getvalue()


def _text(raw: bytes | None) -> str:
    try:
        return (raw or b"").decode()
    except UnicodeDecodeError:
        return (raw or b"").decode("latin-1")  # A µ from curl in a Windows console.
