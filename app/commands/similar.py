"""`texture-scale similar`."""

from pathlib import Path
from typing import Any

import click

from texture_scale_app.matching.options import MASK_FILE, matching_options
from texture_scale_app.workers import prepare_process

_FILE = click.Path(dir_okay=False, path_type=Path)
# With the query, they fill four rows of five.
_ON_SHEET = 19
_OWN_TO_QUERY = ("region", "mask", "page", "pixel_size")


@click.command("similar")
@click.argument("query", type=click.Path(exists=True, dir_okay=False))
@click.argument("folder", type=click.Path(exists=True, path_type=Path))
@matching_options
@click.option("--query-region", metavar="X,Y,SIZE", help="For the query, in place of --region.")
@click.option("--query-mask", type=MASK_FILE, help="Likewise for --mask.")
@click.option("--query-page", type=click.IntRange(1), metavar="N", help="Likewise for --page.")
@click.option("--query-pixel-size", metavar="SIZE", help="Likewise for --pixel-size.")
@click.option("--top", type=click.IntRange(1), metavar="N", help="List only the N most alike.")
@click.option(
    "--format",
    type=click.Choice(["table", "csv", "json"]),
    help="A table unless --output is given, and then JSON or CSV by its extension.",
)
@click.option("-o", "--output", type=_FILE, help="Write the ranking to this file.")
@click.option(
    "--contact-sheet", type=_FILE, help=f"Write a PNG of the query and the {_ON_SHEET} most alike."
)
@click.option("--matrix", type=_FILE, help="Write a CSV of every image against every other.")
@click.option("--overwrite", is_flag=True, help="Replace earlier outputs.")
def command(
    query: str,
    folder: Path,
    descriptor: str,
    jobs: int | None,
    top: int | None,
    format: str | None,
    output: Path | None,
    contact_sheet: Path | None,
    matrix: Path | None,
    overwrite: bool,
    **options: Any,
) -> None:
    """Rank a folder's images by how much they look like a query.

    FOLDER is searched with all that is below it. Without --page, every plane of a stack is ranked.
    """
    if contact_sheet and contact_sheet.suffix.lower() != ".png":
        raise click.UsageError("--contact-sheet writes a PNG. End its name with .png.")
    prepare_process()
    from texture_scale.matching.descriptors import find_descriptor
    from texture_scale.tables import BOM
    from texture_scale_app import outputs
    from texture_scale_app.matching.folder import Entry, images_in
    from texture_scale_app.matching.ranking import rank
    from texture_scale_app.matching.sheet import write_contact_sheet

    find_descriptor(descriptor)
    for_query = {name: options.pop(f"query_{name}") or options[name] for name in _OWN_TO_QUERY}
    masks = [options["mask"], for_query["mask"]]
    files = images_in(folder, masks)
    outputs.claim([output, contact_sheet, matrix], [query, *files, *masks], overwrite)
    asked, *more = Entry(query, **options | for_query).planes()
    if more:
        raise click.UsageError(f"The query has {len(more) + 1} planes. Choose with --query-page.")
    entries = [plane for file in files for plane in Entry(file, **options).planes()]
    ranking = rank(asked, entries, descriptor, jobs, all_pairs=matrix is not None).first(top)

    if output:
        format = format or ("json" if output.suffix.lower() == ".json" else "csv")
        outputs.write(output, BOM * (format == "csv") + ranking.text(format))
    else:
        click.echo(ranking.text(format or "table").encode(errors="backslashreplace"), nl=False)
    if contact_sheet:
        best = enumerate(ranking.ranked[:_ON_SHEET], 1)
        tiles = [(entry, f"{n}.  {m.similarity:.3f}  {m.verdict}") for n, (entry, m) in best]
        tiles.insert(0, (asked, "Query"))
        write_contact_sheet(
            contact_sheet, ((entry.find(), heading, entry.name) for entry, heading in tiles)
        )
    if matrix:
        outputs.write(matrix, BOM + ranking.matrix_text())
    if ranking.failed:
        raise click.ClickException(
            f"{len(ranking.failed)} of {len(entries)} images could not be compared."
        )
