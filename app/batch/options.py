"""The options that `estimate`, `analyse` and `map` share. Nothing heavy is imported here."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import reduce
from pathlib import Path
from typing import Any

import click

from texture_scale_app.workers import prepare_process

_FILE = click.Path(dir_okay=False, path_type=Path)
FOLDER = click.Path(file_okay=False, path_type=Path)
EXISTING_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)

_SHARED = (
    click.argument(
        "paths", metavar="PATH...", nargs=-1, required=True, type=click.Path(readable=False)
    ),
    click.option("--region", metavar="X,Y,SIZE", help="The square to analyse, in pixels."),
    click.option(
        "--page",
        type=click.IntRange(1),
        metavar="N",
        help="Only this plane of each stack, from 1. Otherwise every plane gets a row.",
    ),
    click.option(
        "--pixel-size", metavar="SIZE", help="Such as 0.65um or 300dpi. Overrides the file's own."
    ),
    click.option(
        "--sheet",
        type=EXISTING_FILE,
        help="A CSV with a column file, and any of pixel_size, group and region.",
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
        "--report", type=_FILE, help="Write one HTML file with group means and a contact sheet."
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
    method: str | None = None
    model: Path | None = None
    tiffs: Path | None = None

    @property
    def output_format(self) -> str:
        if self.format or not self.output:
            return self.format or "table"
        return "json" if self.output.suffix.lower() == ".json" else "csv"

    @property
    def picture_folders(self) -> dict[str, Path]:
        folders = {"png": self.overlays, "tif": self.tiffs}
        return {extension: folder for extension, folder in folders.items() if folder}


def batch_options(function: Callable[..., None]) -> Callable[..., None]:
    return reduce(lambda inner, option: option(inner), reversed(_SHARED), function)


def run_batch(command: str, **given: Any) -> None:
    options = Options(command, **given)
    if options.jobs and options.scheduler:
        raise click.UsageError("The cluster decides how many jobs run. Leave out --jobs.")
    suffix = options.output.suffix.lower() if options.output else ""
    if suffix in (".png", ".jpg", ".tif", ".tiff", ".html", ".xlsx", ".xls"):
        raise click.UsageError(
            f"--output takes the rows, as .csv or .json, and not as {suffix}. For pictures, use "
            f"--overlays{', --tiffs' if command == 'map' else ''} or --report."
        )
    prepare_process()
    from texture_scale_app.batch.runner import run

    try:
        succeeded = run(options)
    except KeyboardInterrupt:
        resume = " Run the same command again to resume." if options.output else ""
        click.echo(f"\nInterrupted.{resume}", err=True)
        raise click.exceptions.Exit(130) from None
    if not succeeded:
        raise click.exceptions.Exit(1)
