"""`texture-scale analyse`."""

from typing import Any

import click

from texture_scale_app.batch.options import batch_options, run_batch


@click.command("analyse")
@click.option(
    "--precision",
    metavar="SHARE",
    help="The error for which to say how much to image. The default is 5%.",
)
@click.option(
    "--length-range",
    metavar="LOW,HIGH",
    help="Where to look for the feature length, such as 8,40 in pixels or 5um,20um.",
)
@batch_options
def command(**options: Any) -> None:
    """Measure the size of cells, grains or particles, and repeat, threads and direction.

    Each PATH is an image, or a folder to search with all that is below it.
    """
    run_batch("analyse", **options)
