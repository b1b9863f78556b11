"""`texture-scale evaluate`."""

import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from texture_scale import extras
from texture_scale.estimators import METHODS, find_method

if TYPE_CHECKING:
    from texture_scale.training.evaluation import Evaluation


@click.command("evaluate")
@click.option(
    "--album",
    "folder",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    required=True,
    help="The Brodatz textures, D1 to D112.",
)
@click.option(
    "--method",
    "methods",
    type=click.Choice(METHODS),
    multiple=True,
    help="May be repeated.  [default: every method that is installed]",
)
@click.option("--format", "style", type=click.Choice(["table", "json"]), default="table")
@click.option(
    "--compare",
    type=click.Path(file_okay=False, path_type=Path),
    help="Also redo the thesis's comparison of methods, with tables and plots in this folder.",
)
def command(folder: Path, methods: tuple[str, ...], style: str, compare: Path | None) -> None:
    """Measure each method's error on textures that it was not fitted on."""
    import numpy as np

    from texture_scale.training.album import load_album
    from texture_scale.training.evaluation import evaluate
    from texture_scale.training.fitting import Fitter

    names = [find_method(name).name for name in dict.fromkeys(methods)]
    if compare:
        extras.require("research", "The comparison")
    album, results = load_album(folder), {}
    for name in names or [method.name for method in METHODS.values() if method.available]:
        if sys.stderr.isatty():
            click.echo(f"Evaluating {name}...", err=True)
        results[name] = evaluate(Fitter.prepare(name, album), album)
    if style == "json":
        click.echo(json.dumps({name: vars(result) for name, result in results.items()}, indent=2))
    else:
        click.echo(_table(results))
    if compare:
        from texture_scale.training.thesis import write_comparison

        ours = {name: np.array([*result.jnd.values()]) for name, result in results.items()}
        click.echo("\n" + write_comparison(album, ours, compare), err=style == "json")


def _table(results: dict[str, "Evaluation"]) -> str:
    from texture_scale.training.validation import with_interval
    from texture_scale_app.terminal import aligned

    rows = [
        ["method", "all 112", "repeating 24", "8 folds", "90% interval", "covers", "in 8 folds"]
    ]
    for name, result in results.items():
        errors = (
            with_interval(result.rmse, result.rmse_interval),
            with_interval(result.rmse_repeating, result.rmse_repeating_interval),
            f"{result.rmse_neighbours:.2f}",
        )
        coverages = f"{result.coverage:.0%}", f"{result.coverage_neighbours:.0%}"
        rows.append([name, *errors, f"±{result.margin_jnd:.2f}", *coverages])
    return (
        "Leave-one-out RMSE in jnd, with 95% bootstrap intervals.\n"
        f"The 8 folds are runs of neighbouring D-numbers.\n\n{aligned(rows)}"
    )
