"""`texture-scale restore`."""

from typing import BinaryIO

import click


@click.command("restore")
@click.argument("file", type=click.File("rb"))
@click.option(
    "--overwrite",
    is_flag=True,
    help="Replace a database that holds ratings or studies. A copy of it is kept beside it.",
)
def command(file: BinaryIO, overwrite: bool) -> None:
    """Put the backup FILE in the database's place, even while the service runs.

    FILE is checked first, and never changed. Give - to read it from standard input, as in Docker.
    """
    from texture_scale_app.settings import read_settings
    from texture_scale_app.storage import backups, feedback, studies
    from texture_scale_app.storage.database import Database

    database = Database(read_settings().database)
    kept = backups.restore(database, file, overwrite)
    ratings = sum(feedback.counts(database).values())
    click.echo(
        f"Restored {database.path}. Ratings: {ratings}. Studies: {len(studies.every(database))}."
    )
    if kept:
        click.echo(f"What it held before is kept in {kept}")
