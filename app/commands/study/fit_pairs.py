"""`texture-scale study fit-pairs`, the one study command that needs no database."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from texture_scale_app.terminal import aligned, inert

if TYPE_CHECKING:
    from texture_scale.study import PairsResult

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
_REFITS = click.IntRange(0, 100_000)


@click.command("fit-pairs")
@click.argument("file", type=_FILE)
@click.option(
    "--bootstraps",
    type=_REFITS,
    default=200,
    show_default=True,
    help="Resamplings behind each sd. Fewer than 2 give none.",
)
@click.option(
    "--simulations",
    type=_REFITS,
    default=200,
    show_default=True,
    help="Simulated studies in the deviance check. 0 skips it.",
)
@click.option(
    "--windows",
    type=_FILE,
    help="Convert to pixels: a CSV with image and window_px_640 for at least one image, such as "
    "a window study's results.",
)
@click.option("--seed", type=click.IntRange(0), default=0, help="For other resamplings.")
@click.option(
    "--format",
    "style",
    type=click.Choice(["table", "csv", "json"]),
    default="table",
    show_default=True,
    help="`fit` reads the csv.",
)
def fit_pairs(
    file: Path, bootstraps: int, simulations: int, windows: Path | None, seed: int, style: str
) -> None:
    """Scale the images of a pairs study that was run elsewhere.

    FILE is a CSV with the columns larger and smaller, and one answer in each row.
    """
    import json

    from texture_scale import study

    known = study.read_windows(windows) if windows else None
    result = study.fit_pairs(study.read_pairs(file), bootstraps, simulations, seed)
    if known:
        result = study.anchor(result, known, "the given windows")
    if style == "json":
        return click.echo(json.dumps(result.to_dict(), indent=2))
    if style == "csv":
        from texture_scale_app.studies.reports import as_csv, scale_rows

        click.echo(as_csv(scale_rows(result)).encode(), nl=False)
    else:
        click.echo(_describe(result))
    for warning in result.warnings:
        click.echo(f"Warning: {inert(warning.message)}", err=True)
    return None


def _describe(result: "PairsResult") -> str:
    rows = [["image", "jnd", "sd", "wins", "comparisons", "window_px_640"]]
    for name, scale in result.scales.items():
        values = (scale.jnd, scale.sd, scale.wins, scale.comparisons, scale.window_px_640)
        figures = zip(values, (2, 2, 0, 0, 0), strict=True)
        rows.append([name, *("-" if v is None else f"{v:z.{digits}f}" for v, digits in figures)])
    spread = "" if result.lapse_sd is None else f" (sd {result.lapse_sd:.3f})"
    lines = [aligned(rows), "", f"{result.answers} answers, lapse rate {result.lapse:.3f}{spread}."]
    if check := result.deviance:
        lines.append(
            f"Deviance {check.observed:.1f}, against {check.interval[0]:.1f} to "
            f"{check.interval[1]:.1f} in 95% of simulated studies: "
            f"{'accepted' if check.accepted else 'rejected'}."
        )
    return "\n".join([*lines, result.anchor])
