"""The `texture-scale study` commands that work on studies in the database."""

import re
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from texture_scale_app.terminal import aligned, inert

if TYPE_CHECKING:
    from texture_scale_app.storage.database import Database
    from texture_scale_app.storage.studies import Study
    from texture_scale_app.studies.reports import Table

_number = click.argument("number", type=int)
PARTICIPANTS = click.IntRange(1, 1000)


@click.command("list")
def list_studies() -> None:
    """Show every study, with its progress and link."""
    from texture_scale_app.storage import studies, trials

    database = _database()
    rows = [["study", "title", "design", "images", "started", "finished", "answers", "link"]]
    for study in studies.every(database):
        counts = (study.images, *vars(trials.turnout(database, study)).values())
        link = address(f"study/{study.link}") + " (full)" * study.is_full
        link = link if study.is_open else "closed"
        rows.append([str(study.id), study.title, study.design, *map(str, counts), link])
    click.echo(aligned(rows))


@click.command()
@_number
@click.option(
    "--table",
    type=click.Choice(["results", "answers", "observers"]),
    default="results",
    show_default=True,
    help="The analysis, which `fit` reads; every answer; or each participant's record.",
)
@click.option(
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    help="A new file to write, in place of standard output.",
)
def export(number: int, table: "Table", output: Path | None) -> None:
    """Print a table of study NUMBER as CSV."""
    from texture_scale.tables import BOM
    from texture_scale_app import outputs
    from texture_scale_app.studies import reports
    from texture_scale_app.studies.answers import collect

    outputs.claim([output], remedy="Choose a new name.")
    text, warnings = reports.export(collect(*_find(number)), table)
    for warning in warnings:
        click.echo(f"Warning: {inert(warning)}", err=True)
    if output:
        outputs.write(output, BOM + text)
    else:
        click.echo(text.encode(), nl=False)


@click.command("leave-out")
@_number
@click.argument("participant")
@click.option("--undo", is_flag=True, help="Take an earlier leaving out back.")
def leave_out(number: int, participant: str, undo: bool) -> None:
    """Keep the answers of PARTICIPANT, such as P3, out of the results of study NUMBER.

    Nothing is erased, and the table of answers still lists them.
    """
    from texture_scale_app.storage import trials

    if not (named := re.fullmatch("[Pp]?([0-9]{1,9})", participant)):
        raise click.UsageError("Name the participant as the results do, such as P3.")
    trials.leave_out(*_find(number), int(named[1]), not undo)
    click.echo(f"P{named[1]} is {'no longer ' * undo}left out of study {number}.")


@click.command()
@_number
def close(number: int) -> None:
    """Stop taking answers for study NUMBER. Its results stay."""
    _change(number, is_open=False)
    click.echo(f"Study {number} is closed.")


@click.command()
@_number
@click.option("--max-participants", type=PARTICIPANTS, help="A new limit.")
def reopen(number: int, max_participants: int | None) -> None:
    """Take answers for study NUMBER again, at the same link."""
    study = _change(number, is_open=True, max_participants=max_participants)
    click.echo(f"Study {number} is open to {study.max_participants} participants in all.")
    if study.is_full:
        click.echo("It is full: that many have started. For more, raise --max-participants.")


@click.command()
@_number
@click.option("--yes", is_flag=True, help="Do not ask first.")
def delete(number: int, yes: bool) -> None:
    """Erase study NUMBER, with its images and answers."""
    from texture_scale_app.storage import studies, trials

    database, study = _find(number)
    if not yes:
        answers = trials.turnout(database, study).answers
        click.confirm(f"Erase {study.title!r} and its {answers} answers for good?", abort=True)
    studies.delete(database, study)
    click.echo(f"Study {number} is erased.")


COMMANDS = (list_studies, export, leave_out, close, reopen, delete)


def _database() -> "Database":
    from texture_scale_app.settings import read_settings
    from texture_scale_app.storage.database import Database

    return Database(read_settings().database).must_exist()


def _find(number: int) -> tuple["Database", "Study"]:
    from texture_scale_app.storage import studies

    database = _database()
    return database, studies.by_id(database, number)


def _change(number: int, **changes: Any) -> "Study":
    from dataclasses import replace

    from texture_scale_app.storage import studies

    database, study = _find(number)
    study = replace(study, **{name: new for name, new in changes.items() if new is not None})
    studies.update(database, study)
    return study


def address(path: str) -> str:
    """Where the service that uses this database answers `path`."""
    from texture_scale_app.storage.serving import served_settings

    settings = served_settings()
    host = "localhost" if settings.host in ("0.0.0.0", "::", "::1") else settings.host
    host = f"[{host}]" if ":" in host else host
    return f"http://{host}:{settings.port}{settings.root_path.rstrip('/')}/{path}"
