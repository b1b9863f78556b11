"""`texture-scale study`."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from texture_scale_app.studies.fit_pairs import fit_pairs
from texture_scale_app.terminal import aligned, inert

if TYPE_CHECKING:
    from texture_scale_app.storage.database import Database
    from texture_scale_app.storage.studies import Design, Study
    from texture_scale_app.studies.reports import Table

_number = click.argument("number", type=int)
_PARTICIPANTS = click.IntRange(1, 1000)


@click.group("study")
def command() -> None:
    """Collect and analyse people's judgements of your own images."""


command.add_command(fit_pairs)


@command.command()
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option(
    "--design",
    type=click.Choice(["window", "pairs", "blind"]),
    required=True,
    help="Drag the smallest consistent square, pick the larger scale, or rate a window blind.",
)
@click.option("--title", help="Seen only by the operator.  [default: the folder's name]")
@click.option(
    "--trials",
    type=click.IntRange(1, 2000),
    help="Questions for each participant.  [default: every image twice for window and once for "
    "blind; 4 pairs an image, up to 200]",
)
@click.option(
    "--max-participants",
    type=_PARTICIPANTS,
    default=200,
    show_default=True,
    help="How many people may start.",
)
@click.option("--page", type=click.IntRange(1), help="Plane to show of each file, from 1.")
@click.option("--method", help="Estimator that sizes blind windows and anchors pairs.")
@click.option(
    "--model",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="A model file from `fit`, for the same.",
)
@click.option("--skip-unusable", is_flag=True, help="Leave out images that cannot be shown.")
def create(folder: Path, design: "Design", **options: Any) -> None:
    """Make a study of the images in FOLDER, and print the link to share.

    The images are copied into the database as 640×640 grey frames. A running service offers
    the study at once.
    """
    from texture_scale.estimators.model import choose_model
    from texture_scale_app.settings import read_settings
    from texture_scale_app.storage import studies
    from texture_scale_app.storage.database import Database
    from texture_scale_app.studies import creation

    settings, method, page = read_settings(), options["method"], options["page"]
    model = choose_model(method, options["model"] or (None if method else settings.model))
    images, unusable = [], 0
    for image in creation.read_folder(folder, design, model, page):
        if isinstance(image, creation.Unusable):
            click.echo(inert(f"{click.format_filename(image.name)}: {image.reason}"), err=True)
            unusable += 1
        else:
            images.append(image)
    if unusable and not options["skip_unusable"]:
        raise click.ClickException(
            f"No study was made, because {unusable} of the images cannot be used. "
            "Fix or remove them, or add --skip-unusable."
        )
    study = studies.create(
        Database(settings.database),
        images,
        title=click.format_filename(options["title"] or folder.resolve().name or "Untitled"),
        design=design,
        trials=creation.trials_each(design, len(images), options["trials"]),
        max_participants=options["max_participants"],
        page=page,
        model_version=model.version,
    )
    click.echo(
        f"Made study {study.id} in {settings.database}: {study.images} images, "
        f"{study.trials} questions for each participant.\n"
        f"Share:   {_address(f'study/{study.link}')}\n"
        f"Results: {_address(f'operator/studies/{study.id}')}\n"
        "For other computers, start the link with the address at which they reach the service."
    )


@command.command("list")
def list_studies() -> None:
    """Show every study, with its progress and link."""
    from texture_scale_app.storage import studies, trials

    database = _database()
    rows = [["study", "title", "design", "images", "started", "finished", "answers", "link"]]
    for study in studies.every(database):
        counts = (study.images, *vars(trials.turnout(database, study)).values())
        link = _address(f"study/{study.link}") if study.is_open else "closed"
        rows.append([str(study.id), study.title, study.design, *map(str, counts), link])
    click.echo(aligned(rows))


@command.command()
@_number
@click.option(
    "--table",
    type=click.Choice(["results", "answers", "observers"]),
    default="results",
    show_default=True,
    help="The analysis, which `fit` reads; every answer; or a window study's observers.",
)
@click.option(
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    help="A new file to write, in place of standard output.",
)
def export(number: int, table: "Table", output: Path | None) -> None:
    """Print a table of study NUMBER as CSV."""
    from texture_scale.tables import BOM
    from texture_scale_app.studies import reports

    text, warnings = reports.export(reports.collect(*_find(number)), table)
    for warning in warnings:
        click.echo(f"Warning: {inert(warning)}", err=True)
    if output is None:
        click.echo(text.encode(), nl=False)
    else:
        with output.open("xb") as file:
            file.write((BOM + text).encode())


@command.command()
@_number
def close(number: int) -> None:
    """Stop taking answers for study NUMBER. Its results stay."""
    _change(number, is_open=False)
    click.echo(f"Study {number} is closed.")


@command.command()
@_number
@click.option("--max-participants", type=_PARTICIPANTS, help="A new limit.")
def reopen(number: int, max_participants: int | None) -> None:
    """Take answers for study NUMBER again, at the same link."""
    study = _change(number, is_open=True, max_participants=max_participants)
    click.echo(f"Study {number} is open to {study.max_participants} participants in all.")


@command.command()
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


def _address(path: str) -> str:
    from texture_scale_app.settings import read_settings

    settings = read_settings()
    host = "localhost" if settings.host in ("0.0.0.0", "::", "::1") else settings.host
    return f"http://{host}:{settings.port}{settings.root_path.rstrip('/')}/{path}"
