"""`texture-scale feedback`."""

from pathlib import Path

import click


@click.group("feedback")
def command() -> None:
    """Read the ratings that users gave."""


@command.command()
@click.option(
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    help="A new file to write, in place of standard output.",
)
def export(output: Path | None) -> None:
    """Print every rating and comment as CSV."""
    from texture_scale.tables import BOM
    from texture_scale_app import outputs
    from texture_scale_app.settings import read_settings
    from texture_scale_app.storage import feedback
    from texture_scale_app.storage.database import Database

    outputs.claim([output], remedy="Choose a new name.")
    text = feedback.export(Database(read_settings().database).must_exist())
    if output:
        outputs.write(output, BOM + text)
    else:
        click.echo(text.encode(), nl=False)
