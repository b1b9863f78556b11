"""`texture-scale evaluate`."""

import json
import sys
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

import click

from texture_scale import extras
from texture_scale.estimators import METHODS, find_method

if TYPE_CHECKING:
    from texture_scale.training.evaluation import Evaluation

_FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)


@click.command("evaluate")
@click.option(
    "--album",
    "folder",
    type=_FOLDER,
    required=True,
    help="The Brodatz textures, D1 to D112.",
)
@click.option("--materials", type=_FOLDER, help="The second rated set, with its ratings.csv.")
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
def command(
    folder: Path, materials: Path | None, methods: tuple[str, ...], style: str, compare: Path | None
) -> None:
    """Measure each method's error on textures that it was not fitted on."""
    import numpy as np

    from texture_scale.training.album import load_album
    from texture_scale.training.evaluation import evaluate
    from texture_scale.training.fitting import Fitter
    from texture_scale.training.materials import load_materials

    names = [find_method(name).name for name in dict.fromkeys(methods)]
    if compare:
        extras.require("research", "The comparison")
    album, results = load_album(folder), {}
    second = load_materials(materials) if materials else None
    for name in names or [method.name for method in METHODS.values() if method.available]:
        if sys.stderr.isatty():
            click.echo(f"Evaluating {name}...", err=True)
        results[name] = evaluate(Fitter.prepare(name, album, second))
    if style == "json":
        click.echo(json.dumps({name: asdict(result) for name, result in results.items()}, indent=2))
    else:
        click.echo(_album_table(results))
        if second:
            click.echo("\n" + _materials_table(results))
    if compare:
        from texture_scale.training.thesis import write_comparison

        ours = {name: np.array([*result.jnd.values()]) for name, result in results.items()}
        click.echo("\n" + write_comparison(album, ours, compare), err=style == "json")


def _album_table(results: dict[str, "Evaluation"]) -> str:
    from texture_scale.training.evaluation import FINEST_JND
    from texture_scale.training.validation import with_interval
    from texture_scale_app.terminal import aligned

    errors = [["method", "all 112", "repeating 24", "8 folds", f"bias below {FINEST_JND:g} jnd"]]
    intervals = [["method", "90% interval", "covers", "fine", "middle", "coarse", "in 8 folds"]]
    for name, result in results.items():
        whole = with_interval(result.rmse, result.rmse_interval)
        repeating = with_interval(result.rmse_repeating, result.rmse_repeating_interval)
        hard, bias = f"{result.rmse_neighbours:.2f}", f"{result.bias_finest:+.2f}"
        errors.append([name, whole, repeating, hard, bias])
        shares = result.coverage, *result.coverage_thirds, result.coverage_neighbours
        intervals.append([name, f"±{result.margin_jnd:.2f}", *(f"{part:.0%}" for part in shares)])
    return (
        "The album: leave-one-out RMSE in jnd, with 95% bootstrap intervals.\n"
        f"The 8 folds are runs of neighbouring D-numbers.\n\n{aligned(errors)}\n\n"
        "The share of ratings inside the interval, overall and in each third of their range.\n\n"
        f"{aligned(intervals)}"
    )


def _materials_table(results: dict[str, "Evaluation"]) -> str:
    from texture_scale.training.evaluation import MATERIALS_IN_A_RUN
    from texture_scale.training.validation import with_interval
    from texture_scale_app.terminal import aligned

    scores = {name: result.materials for name, result in results.items() if result.materials}
    first = next(iter(scores.values()))
    rows = [["method", f"all {len(first.jnd)}", "8 folds", *first.spearman_by_category]]
    for name, score in scores.items():
        parts = score.spearman_neighbours, *score.spearman_by_category.values()
        whole = with_interval(score.spearman, score.spearman_interval)
        rows.append([name, whole, *(f"{part:.2f}" for part in parts)])
    return (
        "The materials: Spearman's correlation with the ratings, where 1 is the same order.\n"
        f"Runs of {MATERIALS_IN_A_RUN} neighbours are held out together.\n\n{aligned(rows)}"
    )
