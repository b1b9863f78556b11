"""`texture-scale fit`."""

import json
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from texture_scale.estimators import DEFAULT_METHOD, METHODS
from texture_scale_app import outputs

if TYPE_CHECKING:
    from texture_scale.estimators.model import Model

_FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)
_Fitted = tuple["Model", dict[str, Any], str]


@click.command("fit")
@click.option(
    "--results",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="A window or pairs study's results, from `study export`.",
)
@click.option("--images", type=_FOLDER, help="The folder that the study was made from.")
@click.option("--album", type=_FOLDER, help="The Brodatz textures, D1 to D112.")
@click.option(
    "--materials", type=_FOLDER, help="With --album: rated materials, and their ratings.csv."
)
@click.option("--method", type=click.Choice(METHODS), default=DEFAULT_METHOD, show_default=True)
@click.option(
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    default="model.json",
    show_default=True,
    help="The model file to write.",
)
@click.option("--overwrite", is_flag=True, help="Replace the model file if it exists.")
@click.option("--format", "style", type=click.Choice(["table", "json"]), default="table")
def command(
    results: Path | None,
    images: Path | None,
    album: Path | None,
    materials: Path | None,
    method: str,
    output: Path,
    overwrite: bool,
    style: str,
) -> None:
    """Write a model file: calibrated to your own study, or fitted afresh to the rated sets.

    Give either --results and --images, or --album, to which --materials adds the second set.
    """
    below = (path for folder in (images, album, materials) if folder for path in folder.rglob("*"))
    # An earlier model may lie among the images, and is no input.
    inputs = chain([results], (path for path in below if path.suffix != ".json"))
    outputs.claim([output], inputs, overwrite)
    if results and images and not (album or materials):
        model, figures, report = _calibrate(results, images, method)
    elif album and not (results or images):
        model, figures, report = _fit_album(album, materials, method)
    else:
        raise click.UsageError("Give either --results and --images, or --album.")
    outputs.write(output, model.to_json())
    if style == "json":
        about = {"file": str(output), "method": method, "model_version": model.version}
        click.echo(json.dumps({**about, **figures, "margin_jnd": model.margin_jnd}, indent=2))
    else:
        click.echo(
            f"{report}\nIts 90% interval is about ±{model.margin_jnd:.2f} jnd.\n"
            f"Wrote {model.version} to {output}. Pass that file as --model to estimate or serve."
        )


def _fit_album(album: Path, materials: Path | None, method: str) -> _Fitted:
    from texture_scale.training.album import load_album
    from texture_scale.training.fitting import Fitter
    from texture_scale.training.materials import load_materials

    second = load_materials(materials) if materials else None
    model = Fitter.prepare(method, load_album(album), second).fit()
    return model, {}, f"Fitted {method} on {model.fitted_on}. `evaluate` gives its error."


def _calibrate(results: Path, images: Path, method: str) -> _Fitted:
    from texture_scale.calibration import calibrate, read_results
    from texture_scale.training.validation import with_interval
    from texture_scale_app.terminal import aligned

    done = calibrate(read_results(results, images), method)
    table = [
        ["model", "RMSE in jnd (95% interval)"],
        [f"stock {method}", with_interval(done.stock_rmse, done.stock_rmse_interval)],
        ["calibrated, cross-validated", with_interval(done.rmse, done.rmse_interval)],
    ]
    lines = [f"{done.images} images from a {done.design} study.", "", aligned(table), ""]
    if done.design == "pairs":
        lines.append("Pairs fix no zero, so the ratings were shifted to the stock model's mean.")
    if done.rmse >= done.stock_rmse:
        lines.append("Calibration did not help. Keep the stock model, or rate more images.")
    lines.append(
        f"The calibrated model moves these images by {done.mean_change_jnd:.2f} jnd on average."
    )
    figures = {name: value for name, value in vars(done).items() if name != "model"}
    return done.model, figures, "\n".join(lines)
