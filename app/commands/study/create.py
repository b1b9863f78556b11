"""`texture-scale study create`."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from texture_scale.image.choices import COLOUR_CHOICES, SPECIMEN_CHOICES
from texture_scale_app.commands.study.manage import PARTICIPANTS, address
from texture_scale_app.terminal import inert

if TYPE_CHECKING:
    from texture_scale_app.storage.studies import Design


@click.command()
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
    type=PARTICIPANTS,
    default=200,
    show_default=True,
    help="How many people may start.",
)
@click.option("--page", type=click.IntRange(1), help="Plane to show of each file, from 1.")
@click.option(
    "--region", metavar="X,Y,SIZE", help="Part to show of each file. Or X,Y,WIDTH,HEIGHT."
)
@click.option(
    "--specimen",
    type=click.Choice(SPECIMEN_CHOICES),
    help="auto leaves out bars, borders and marks; all shows every pixel.  [default: auto]",
)
@click.option(
    "--colour",
    type=click.Choice(COLOUR_CHOICES),
    help="The channel to show, in grey.  [default: auto]",
)
@click.option(
    "--method",
    help="Estimator that sizes blind windows and anchors pairs.  [default: the service's]",
)
@click.option(
    "--model",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="A model file from `fit`, for the same.  [default: the service's]",
)
@click.option("--skip-unusable", is_flag=True, help="Leave out images that cannot be shown.")
def create(folder: Path, design: "Design", **options: Any) -> None:
    """Make a study of the images in FOLDER, and print the link to share.

    The images are copied into the database as 640×640 grey frames. A running service offers
    the study at once.
    """
    from texture_scale.estimators.model import choose_model
    from texture_scale_app.service.jobs.calculator import model_for
    from texture_scale_app.storage import studies
    from texture_scale_app.storage.database import Database
    from texture_scale_app.storage.serving import served_settings
    from texture_scale_app.studies import creation

    settings, method = served_settings(), options["method"]
    model = choose_model(method, options["model"] or model_for(method, settings.model))
    shown = studies.Shown(*(options[name] for name in ("page", "region", "specimen", "colour")))
    images, unusable = [], 0
    for image in creation.read_folder(folder, design, model, shown):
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
        shown=shown,
        model_version=model.version,
    )
    click.echo(
        f"Made study {study.id} in {settings.database}: {study.images} images, "
        f"{study.trials} questions for each participant.\n"
        f"Model:   {model.version}\n"
        f"Share:   {address(f'study/{study.link}')}\n"
        f"Results: {address(f'operator/studies/{study.id}')}\n"
        "For other computers, start the link with the address at which they reach the service."
    )
