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
    from texture_scale_app.settings import read_settings
    from texture_scale_app.workers import prepare_process

    prepare_process()
    settings = read_settings(**options)

    from texture_scale_app.service.server import serve

    serve(settings)
