"""`texture-scale evaluate-similarity`."""

import json
from pathlib import Path
from typing import Any

import click

from texture_scale_app.batch.options import EXISTING_FILE
from texture_scale_app.matching.options import matching_options
from texture_scale_app.workers import prepare_process


@click.command("evaluate-similarity")
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option(
    "--matrix", type=EXISTING_FILE, help="A CSV of people's similarity for every pair of images."
)
@click.option("--distances", is_flag=True, help="In the matrix, smaller means more alike.")
@click.option(
    "--pairs",
    type=EXISTING_FILE,
    help="A CSV of trials: alike_a and alike_b were judged more alike than unlike_a and unlike_b.",
)
@matching_options
@click.option("--format", type=click.Choice(["table", "json"]), default="table")
def command(
    folder: Path,
    matrix: Path | None,
    distances: bool,
    pairs: Path | None,
    descriptor: str,
    jobs: int | None,
    format: str,
    **options: Any,
) -> None:
    """Score a descriptor against people's similarity judgements.

    The tables name images in FOLDER by file name or path, with or without the extension.
    """
    if not (matrix or pairs):
        raise click.UsageError("Give the judgements with --matrix, --pairs or both.")
    prepare_process()
    from texture_scale_app.matching.agreement import agreement_report, report_table
    from texture_scale_app.matching.folder import Entry, images_in

    entries = {
        Path(file).relative_to(folder).as_posix(): Entry(file, **options)
        for file in images_in(folder, [options["mask"]])
    }
    report = agreement_report(entries, descriptor, jobs, matrix, distances, pairs)
    click.echo(json.dumps(report, indent=2) if format == "json" else report_table(report))
