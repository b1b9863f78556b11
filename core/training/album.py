"""The 112 Brodatz textures, and people's ratings of their scale."""

import csv
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from texture_scale.errors import TextureScaleError
from texture_scale.image.frame import to_frame
from texture_scale.reading import load
from texture_scale.types import Floats, Grey

_SUFFIXES = {".bmp", ".gif", ".jpeg", ".jpg", ".png", ".tif", ".tiff"}


class IncompleteAlbum(TextureScaleError):
    code = "incomplete_album"


@dataclass(frozen=True, eq=False)
class Ratings:
    """The columns of the ground-truth table, D1 to D112. See data/README.md."""

    names: list[str]
    jnd: Floats
    jnd_sd: Floats
    direct_log2_px: Floats
    regularity: NDArray[np.str_]
    isotropy: NDArray[np.int_]
    repeating: NDArray[np.bool_]


@dataclass(frozen=True, eq=False)
class Album:
    ratings: Ratings
    frames: list[Grey]


def ground_truth() -> Ratings:
    table = files("texture_scale") / "data" / "brodatz_ground_truth.csv"
    rows = list(csv.DictReader(table.read_text("utf-8").splitlines()))
    columns = {name: np.array([row[name] for row in rows]) for name in rows[0]}
    return Ratings(
        names=columns["texture"].tolist(),
        jnd=columns["jnd"].astype(float),
        jnd_sd=columns["jnd_sd"].astype(float),
        direct_log2_px=columns["direct_log2_px"].astype(float),
        regularity=columns["regularity"],
        isotropy=columns["isotropy"].astype(int),
        repeating=columns["repeating_subset"] == "1",
    )


def load_album(folder: str | Path) -> Album:
    """Read the images named D1 to D112 in `folder`, each as a 640×640 frame."""
    ratings = ground_truth()
    images = sorted(path for path in Path(folder).iterdir() if path.suffix.lower() in _SUFFIXES)
    paths = {path.stem.upper(): path for path in images}
    if missing := [name for name in ratings.names if name not in paths]:
        raise IncompleteAlbum(
            f"{folder} lacks {len(missing)} of the 112 Brodatz textures, starting with "
            f"{missing[0]}. It needs images named D1 to D112, such as D1.gif or D1.png."
        )
    return Album(ratings, [to_frame(load(paths[name]).square()[1]) for name in ratings.names])
