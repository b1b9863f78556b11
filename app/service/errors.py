"""One shape for every error: {"error": {"code": ..., "message": ...}}."""

from collections.abc import Mapping
from http import HTTPStatus
from typing import Any

from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from pydantic import BaseModel, ConfigDict, Field
from starlette.exceptions import HTTPException

from texture_scale.errors import TextureScaleError

_STATUS = {
    "not_found": 404,
    "study_full": 409,
    "unsupported_format": 415,
    "storage_unavailable": 503,
}
_ADVICE = {
    400: "Check that the body is well-formed multipart form data or JSON.",
    404: "The address may be mistyped, or cut short. The API is described at /docs.",
    405: "The methods of each address are listed at /docs.",
}


class Problem(BaseModel):
    """Some codes add keys: `page_required` lists the file's `planes`."""

    model_config = ConfigDict(extra="allow")

    code: str = Field(description="Stable name of the problem, for scripts.")
    message: str = Field(description="The cause and the remedy, for people.")


class Error(BaseModel):
    error: Problem = Field(description="What went wrong.")


RESPONSES: dict[int | str, dict[str, Any]] = {
    "4XX": {"model": Error, "description": "The request is at fault. The message says what to do."},
    503: {
        "model": Error,
        "description": "Busy or impaired. Try again after `Retry-After` seconds.",
    },
}


class Refusal(HTTPException):
    """An error that has only a meaning in HTTP."""

    def __init__(
        self, status: int, code: str, message: str, headers: Mapping[str, str] | None = None
    ) -> None:
        super().__init__(status, message, headers)
        self.code = code


def overloaded() -> Refusal:
    return Refusal(503, "overloaded", "The service is busy. Try again in a moment.")


def client_left() -> Refusal:
    """Only the log and the metrics see this one."""
    return Refusal(499, "client_left", "The client left before the answer was ready.")


def too_large(limit_mb: int) -> Refusal:
    return Refusal(
        413,
        "body_too_large",
        f"The upload is over {limit_mb} MB in all. For larger files and stacks, use the command "
        "line: texture-scale estimate FILE.",
    )


def error_response(error: Exception) -> JSONResponse:
    status, problem, headers = diagnose(error)
    return JSONResponse({"error": problem}, status, headers)


def diagnose(error: Exception) -> tuple[int, dict[str, Any], dict[str, str]]:
    """The status, the problem and the headers with which to answer."""
    headers: dict[str, str] = {}
    if isinstance(error, TextureScaleError):
        status, problem = _STATUS.get(error.code, 422), error.to_dict()
    elif isinstance(error, RequestValidationError):
        status, problem = 422, {"code": "invalid_request", "message": _describe(error)}
    elif isinstance(error, HTTPException):
        status, headers = error.status_code, dict(error.headers or {})
        if isinstance(error, Refusal):
            problem = {"code": error.code, "message": error.detail}
        else:
            message = f"{error.detail.rstrip('.')}. {_ADVICE.get(status, '')}".strip()
            problem = {"code": HTTPStatus(status).name.lower(), "message": message}
    else:
        message = "The service failed unexpectedly. Its log has the details for the operator."
        status, problem = 500, {"code": "internal_error", "message": message}
    if status == 503:
        headers["Retry-After"] = "1"
    return status, problem, headers


def _describe(error: RequestValidationError) -> str:
    def sentence(problem: Mapping[str, Any]) -> str:
        name = ".".join(str(part) for part in problem["loc"] if part != "body") or "body"
        # Of a form's fields, only files are required.
        is_file = problem["type"] == "missing" and problem["loc"][0] != "body"
        if is_file or "UploadFile" in problem["msg"]:
            return f"{name}: send a file, as in curl -F {name}=@photo.jpg"
        if problem["type"] == "extra_forbidden":
            return f"{name[:40]!a}: no such field; see /docs"
        return f"{name}: {problem['msg']}"

    return "; ".join(map(sentence, error.errors()[:5])) + "."
