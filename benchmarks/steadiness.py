"""What should not move an estimate, what should, and how often each warning fires.

    python -m benchmarks.steadiness --album DIR --materials DIR --photos DIR [--method M]

Steadiness on the album is out-of-fold: each texture is judged by a model fitted without it.
"""

from pathlib import Path

import click
import numpy as np
from PIL.Image import Resampling

import texture_scale as ts
from tests.training.trials import (
    CHANGES,
    ELEMENTS_PX,
    SYMMETRIES,
    asymmetry,
    growth,
    held_out_models,
    mosaics,
    shifts,
    slanted,
    warning_rates,
)
from texture_scale import synthetic
from texture_scale.estimators import DEFAULT_METHOD, METHODS
from texture_scale.estimators.model import stock_model
from texture_scale.training.album import load_album
from texture_scale.training.degradations import resized
from texture_scale.training.fitting import Fitter
from texture_scale.training.materials import load_materials
from texture_scale.training.validation import rmse
from texture_scale_app.terminal import aligned

# Fine detail is real, so an image that has lost it may read coarser.
_SHOWN = CHANGES | {"320 px, Lanczos": lambda grey, _: resized(grey, 320, Resampling.LANCZOS)}


@click.command(help=__doc__)
@click.option("--album", "album_folder", type=Path, required=True)
@click.option("--materials", type=Path, required=True)
@click.option("--photos", "photo_folder", type=Path, required=True)
@click.option("--method", type=click.Choice(METHODS), default=DEFAULT_METHOD)
def main(album_folder: Path, materials: Path, photo_folder: Path, method: str) -> None:
    album = load_album(album_folder)
    photos = [ts.find_specimen(path).square().grey for path in sorted(photo_folder.iterdir())]
    models = held_out_models(Fitter.prepare(method, album, load_materials(materials)))
    on_album = np.array([shifts(f, models[i], i, _SHOWN) for i, f in enumerate(album.frames)])
    on_photos = np.array([shifts(p, stock_model(method), i, _SHOWN) for i, p in enumerate(photos)])
    table = [["change in jnd", "album RMS", "photos median", "photos RMS"]]
    for name, a, p in zip(_SHOWN, on_album.T, on_photos.T, strict=True):
        table.append([name, *(f"{v:.3f}" for v in (rmse(a), np.median(abs(p)), rmse(p)))])
    print(aligned(table), end="\n\n")

    artwork = [255 * family((301, 420), 24) for family in synthetic.FAMILIES.values()]
    worst = max(asymmetry(image, method) for image in (*album.frames, *photos, *artwork))
    print(f"Largest change under {', '.join(SYMMETRIES)}: {worst:.4f} jnd\n")

    table = [["element px", *(f"{element:.0f}" for element in ELEMENTS_PX), "least step, 3 seeds"]]
    for family in synthetic.FAMILIES:
        jnd = np.array([growth(family, seed, method) for seed in range(3)])
        table.append([family, *(f"{v:.1f}" for v in jnd[0]), f"{np.diff(jnd).min():+.2f}"])
    print(aligned(table), end="\n\n")

    groups = {
        "album": album.frames,
        "photos": photos,
        "300 mosaics": mosaics(album.frames, 300),
        "album at a slant of 1.5": (slanted(frame, 1.5) for frame in album.frames),
        "album at a slant of 2": (slanted(frame, 2) for frame in album.frames),
    }
    for name, images in groups.items():
        rates = warning_rates(images, method)
        print(f"{name}: {', '.join(f'{code} {rate:.0%}' for code, rate in rates.items())}")


if __name__ == "__main__":
    main()
