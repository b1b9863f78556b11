"""Bounds on request bodies: the size of each, the sum of all, and their pace."""

import asyncio

from prometheus_client import Gauge
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from texture_scale_app.service.errors import Refusal, error_response, overloaded, too_large
from texture_scale_app.settings import MIB, Settings

_MAX_TEXT_BYTES = MIB // 4
_PAUSES_PER_UPLOAD = 30


class Admission:
    """ASGI middleware. Bytes count as they arrive, so a stalled client reserves nothing."""

    def __init__(self, app: ASGIApp, settings: Settings, held: Gauge) -> None:
        self._app = app
        self._settings = settings
        self._held = 0
        held.set_function(lambda: self._held)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        headers = Headers(scope=scope)
        is_upload = headers.get("content-type", "").lower().startswith("multipart/")
        declared = int(headers.get("content-length", 0))
        try:
            self._check(is_upload, declared, declared)
        except Refusal as refusal:
            return await error_response(refusal)(scope, receive, send)

        held, complete = 0, False
        clock = asyncio.get_running_loop().time
        pause = self._settings.upload_timeout_s
        deadline = clock() + pause * _PAUSES_PER_UPLOAD

        async def bounded_receive() -> Message:
            nonlocal held, complete
            if complete:  # Only a disconnection can follow, however much later.
                return await receive()
            try:
                async with asyncio.timeout_at(min(clock() + pause, deadline)):
                    message = await receive()
            except TimeoutError:
                text = "The upload stalled. Check the connection and send it again."
                raise Refusal(408, "upload_stalled", text, {"Connection": "close"}) from None
            size = len(message.get("body", b""))
            self._check(is_upload, held + size, size)
            held += size
            self._held += size
            complete = not message.get("more_body")
            return message

        try:
            await self._app(scope, bounded_receive, send)
        finally:
            self._held -= held

    def _check(self, is_upload: bool, total: int, new: int) -> None:
        if not is_upload:
            # Small enough to stay out of the budget, so ratings get through a flood of images.
            if total > _MAX_TEXT_BYTES:
                raise Refusal(
                    413,
                    "body_too_large",
                    "The request is too large. Send an image as multipart form data, "
                    "as in curl -F image=@photo.jpg.",
                )
        elif total > self._settings.max_upload_mb * MIB:
            raise too_large(self._settings.max_upload_mb)
        elif self._held + new > self._settings.max_in_flight_mb * MIB:
            raise overloaded()
