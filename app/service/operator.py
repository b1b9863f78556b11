"""The gate on the operator's pages."""

import base64
import secrets
import unicodedata
from typing import Annotated

from fastapi import Depends
from fastapi.security import APIKeyHeader

from texture_scale_app.service.context import Service
from texture_scale_app.service.errors import Refusal

# FastAPI's own HTTPBasic refuses every name and password that is not ASCII.
_AUTHORIZATION = APIKeyHeader(
    name="Authorization",
    description="`Bearer TOKEN`, or Basic with the operator token as the password.",
    auto_error=False,
)


def _password(authorization: str) -> str:
    scheme, _, credentials = authorization.partition(" ")
    given = credentials.strip().encode("latin-1")  # The header's own bytes.
    if scheme.lower() == "basic":
        try:
            given = base64.b64decode(given).partition(b":")[2]
        except ValueError:
            return ""
    elif scheme.lower() != "bearer":
        return ""
    try:
        return given.decode()
    except UnicodeDecodeError:
        return given.decode("latin-1")  # As Python's `requests` sends it.


def _comparable(token: str) -> bytes:
    """Keyboards differ on whether é is one character or two."""
    return unicodedata.normalize("NFC", token).encode(errors="surrogateescape")


async def _check(
    service: Service, authorization: Annotated[str | None, Depends(_AUTHORIZATION)]
) -> None:
    token = service.settings.operator_token
    if token is None:
        raise Refusal(
            403,
            "operator_closed",
            "The operator's pages are closed. Start the service with "
            "TEXTURE_SCALE_OPERATOR_TOKEN set to open them.",
        )
    given = _password(authorization or "")
    if not secrets.compare_digest(_comparable(given), _comparable(token.get_secret_value())):
        raise Refusal(
            401,
            "operator_only",
            "Give the operator token as the password, with any user name, or as a bearer token.",
            {"WWW-Authenticate": 'Basic realm="texture-scale operator", charset="UTF-8"'},
        )


OPERATOR_ONLY = Depends(_check)
