"""`texture-scale estimate`."""

from typing import Any

import click

from texture_scale_app.batch.options import batch_options, run_batch


@click.command("estimate")
@batch_options
def command(**options: Any) -> None:
    """Find the smallest window in which each texture looks consistent.

    Each PATH is an image, or a folder to search with all that is below it.
    """
    run_batch("estimate", **options)
