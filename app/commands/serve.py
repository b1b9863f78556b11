"""`texture-scale serve`."""

from pathlib import Path

import click


@click.command("serve")
@click.option("--host", help="Address to listen on.  [default: 127.0.0.1]")
@click.option("--port", type=click.IntRange(0, 65535), help="Port.  [default: 8000]")
@click.option(
    "--workers",
    type=click.IntRange(1),
    help="Estimating processes.  [default: one for each core, up to 4]",
)
@click.option(
    "--model",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="A model file from `fit`, in place of the stock one of its method.",
)
def command(**options: object) -> None:
    """Run the calculator and its API.

    Other settings are TEXTURE_SCALE_* environment variables: see docs/deployment.md.
    """
    import logging
    import signal
    import sys

    import uvicorn

    from texture_scale_app.workers import prepare_process

    prepare_process()
    from texture_scale_app.service.application import create_app
    from texture_scale_app.settings import read_settings

    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s")
    logging.getLogger("texture_scale_app").setLevel(logging.INFO)
    # Its complaints quote bytes of the upload.
    logging.getLogger("python_multipart").setLevel(logging.CRITICAL)
    settings = read_settings(**options)
    # Uvicorn repeats the signal once it has drained. An orderly exit then ends the workers too.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    uvicorn.run(
        create_app(settings),
        host=settings.host,
        port=settings.port,
        http="h11",  # The other parser sets no limit on the size of headers.
        access_log=False,
        server_header=False,
        timeout_graceful_shutdown=round(settings.job_timeout_s) + 1,
    )
