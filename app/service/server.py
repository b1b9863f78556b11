"""Running the application under Uvicorn."""

import logging
import signal
import socket
import sys
from contextlib import ExitStack, suppress

import uvicorn

from texture_scale_app.service.application import create_app
from texture_scale_app.settings import Settings
from texture_scale_app.storage.serving import announced


def serve(settings: Settings) -> None:
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s")
    logging.getLogger("texture_scale_app").setLevel(logging.INFO)
    # Its complaints quote bytes of the upload.
    logging.getLogger("python_multipart").setLevel(logging.CRITICAL)
    # Uvicorn repeats the signal once it has drained. An orderly exit then ends the workers too.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    config = uvicorn.Config(
        create_app(settings),
        host=settings.host,
        port=settings.port,
        http="h11",  # The other parser sets no limit on the size of headers.
        access_log=False,
        server_header=False,
        timeout_graceful_shutdown=round(settings.job_timeout_s) + 1,
    )

    class Server(uvicorn.Server):
        async def startup(self, sockets: list[socket.socket] | None = None) -> None:
            """Only a service that got its port may replace the note of another."""
            await super().startup(sockets)
            if not self.started:
                sys.exit(1)
            port = self.servers[0].sockets[0].getsockname()[1]
            until_stopped.enter_context(announced(settings.model_copy(update={"port": port})))

    with suppress(KeyboardInterrupt), ExitStack() as until_stopped:
        Server(config).run()
