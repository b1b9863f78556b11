"""The figures of docs/maps.md: mosaics of two textures, mapped by models fitted without them.

python -m benchmarks.maps --album DIR --materials DIR
"""

from pathlib import Path

import click
import numpy as np

from tests.mapping.trials import distant_pairs, halves_minus_alone
from tests.training.trials import held_out_models
from texture_scale.training.album import load_album
from texture_scale.training.fitting import Fitter
from texture_scale.training.materials import load_materials
from texture_scale.training.validation import neighbour_folds, rmse

_PAIRS_IN_A_FOLD = 15


@click.command(help=__doc__)
@click.option("--album", "folder", type=Path, required=True)
@click.option("--materials", type=Path, required=True)
def main(folder: Path, materials: Path) -> None:
    album, trials = load_album(folder), []
    models = held_out_models(Fitter.prepare("robust", album, load_materials(materials)))
    for fold in neighbour_folds(len(models)):
        for left, right in fold[distant_pairs(album.ratings.jnd[fold], _PAIRS_IN_A_FOLD)]:
            trials.append(halves_minus_alone(album.frames[left], album.frames[right], models[left]))
    errors, ordered = map(np.array, zip(*trials, strict=True))
    print(f"Halves in the right order: {ordered.sum()} of {len(ordered)}")
    print(f"Halves taken for background: {np.isnan(errors).sum()} of {errors.size}")
    print(f"The rest, against each texture alone: {rmse(errors[np.isfinite(errors)]):.2f} jnd RMS")


if __name__ == "__main__":
    main()
