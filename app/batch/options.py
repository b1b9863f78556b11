"""The options that `estimate`, `analyse` and `map` share. Nothing heavy is imported here."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import reduce
from pathlib import Path
from typing import Any

import click

from texture_scale.estimators import DEFAULT_METHOD, METHODS
from texture_scale.image.choices import COLOUR_CHOICES, SPECIMEN_CHOICES
from texture_scale_app.workers import prepare_process

_FILE = click.Path(dir_okay=False, path_type=Path)
FOLDER = click.Path(file_okay=False, path_type=Path)
EXISTING_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
_NOT_TABLES = (".png", ".jpg", ".tif", ".tiff", ".svg", ".pdf", ".html", ".xlsx", ".xls")

# The similarity commands take these too.
SPECIMEN = click.option(
    "--specimen",
    type=click.Choice(SPECIMEN_CHOICES),
    default="auto",
    help="auto leaves out bars, borders and labels. all takes every pixel.",
)
COLOUR = click.option(
    "--colour",
    type=click.Choice(COLOUR_CHOICES),
    default="auto",
    help="What to measure in a colour image. auto takes whatever shows the pattern.",
)
PIXEL_SIZE = click.option(
    "--pixel-size", metavar="SIZE", help="Such as 0.65um or 300dpi. Overrides the file's own."
)

_SHARED = (
    click.argument(
        "paths", metavar="PATH...", nargs=-1, required=True, type=click.Path(readable=False)
    ),
    click.option(
        "--region", metavar="X,Y,SIZE", help="The square to analyse in pixels, or X,Y,WIDTH,HEIGHT."
    ),
    click.option("--mask", type=EXISTING_FILE, help="An image that is non-zero on the specimen."),
    SPECIMEN,
    COLOUR,
    click.option(
        "--page",
        type=click.IntRange(1),
        metavar="N",
        help="Only this plane of each stack, from 1. Otherwise every plane gets a row.",
    ),
    PIXEL_SIZE,
    click.option(
        "--sheet",
        type=EXISTING_FILE,
        help="A CSV with a column file, and any of group, replicate, pixel_size, region and mask.",
    ),
    click.option(
        "--tile",
        type=click.IntRange(1),
        metavar="SIDE",
        help="A row for each tile of this many pixels. Empty tiles are skipped.",
    ),
    click.option(
        "--method",
        type=click.Choice(list(METHODS)),
        help=f"How the window is estimated. The default is {DEFAULT_METHOD}.",
    ),
    click.option("--model", type=EXISTING_FILE, help="A model file from `fit`."),
    click.option(
        "--control",
        metavar="GROUP",
        help="Compare the other groups with this one. The end of its name is enough.",
    ),
    click.option(
        "--format",
        type=click.Choice(["table", "csv", "json"]),
        help="A table unless --output is given, and then JSON or CSV by its extension.",
    ),
    click.option(
        "-o",
        "--output",
        type=_FILE,
        help="Write the rows to this file. Run the same command again to resume.",
    ),
    click.option("--overlays", type=FOLDER, help="Save each result's picture in this folder."),
    click.option(
        "--summary", type=_FILE, help="Write each group's means and ratios, as .csv or .json."
    ),
    click.option("--figures", type=FOLDER, help="Save each measure's plots in this folder as SVG."),
    click.option(
        "--report", type=_FILE, help="Write one HTML file with the findings and a contact sheet."
    ),
    click.option("--overwrite", is_flag=True, help="Start afresh, replacing earlier outputs."),
    click.option(
        "-j", "--jobs", type=click.IntRange(1), metavar="N", help="Processes. One for each core."
    ),
    click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster."),
)


@dataclass(frozen=True)
class Options:
    command: str
    paths: tuple[str, ...]
    region: str | None
    page: int | None
    pixel_size: str | None
    sheet: Path | None
    format: str | None
    output: Path | None
    overlays: Path | None
    report: Path | None
    overwrite: bool
    jobs: int | None
    scheduler: str | None
    mask: Path | None
    specimen: str
    colour: str
    tile: int | None
    method: str | None
    model: Path | None
    control: str | None
    summary: Path | None
    figures: Path | None
    precision: str | None = None
    length_range: str | None = None
    tiffs: Path | None = None

    @property
    def output_format(self) -> str:
        if self.format or not self.output:
            return self.format or "table"
        return format_of(self.output)

    @property
    def needs_summary(self) -> bool:
        wanted = self.control, self.summary, self.figures, self.report
        return any(wanted) or self.output_format == "table"

    @property
    def picture_folders(self) -> dict[str, Path]:
        folders = {"png": self.overlays, "tif": self.tiffs}
        return {extension: folder for extension, folder in folders.items() if folder}


def format_of(path: Path) -> str:
    return "json" if path.suffix.lower() == ".json" else "csv"


def batch_options(function: Callable[..., None]) -> Callable[..., None]:
    return reduce(lambda inner, option: option(inner), reversed(_SHARED), function)


def run_batch(command: str, **given: Any) -> None:
    options = Options(command, **given)
    if options.jobs and options.scheduler:
        raise click.UsageError("The cluster decides how many jobs run. Leave out --jobs.")
    if options.tile and options.tiffs:
        raise click.UsageError("Tiles have no single map. Leave out --tiffs, or --tile.")
    for name, path in (("--output", options.output), ("--summary", options.summary)):
        if path and (suffix := path.suffix.lower()) in _NOT_TABLES:
            raise click.UsageError(
                f"{name} takes a table, as .csv or .json, and not as {suffix}. For pictures, use "
                f"--overlays{', --tiffs' if command == 'map' else ''}, --figures or --report."
            )
    prepare_process()
    from texture_scale_app.batch.runner import run

    try:
        succeeded = run(options)
    except KeyboardInterrupt:
        again = "without --overwrite" if options.overwrite else "again"
        resume = f" Run the same command {again} to resume." if options.output else ""
        click.echo(f"\nInterrupted.{resume}", err=True)
        raise click.exceptions.Exit(130) from None
    if not succeeded:
        raise click.exceptions.Exit(1)
