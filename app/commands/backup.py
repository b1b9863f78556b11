"""`texture-scale backup`."""

from pathlib import Path

import click


@click.command("backup")
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
def command(file: Path) -> None:
    """Copy the database to FILE, safely even while the service runs.

    FILE must not exist yet. `restore` puts it back.
    """
    from texture_scale_app import outputs
    from texture_scale_app.settings import read_settings
    from texture_scale_app.storage.backups import back_up
    from texture_scale_app.storage.database import Database

    database = Database(read_settings().database).must_exist()
    outputs.claim([file], remedy="Choose a new name.")
    back_up(database, file)
    click.echo(f"Copied {database.path} to {file}")
