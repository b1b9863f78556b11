"""Photographs of modern materials, and people's ratings of their "scale of pattern".

They are from Filip and others, "Material fingerprinting" (2025). See data/README.md.
"""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from texture_scale.errors import InvalidTable, TextureScaleError
from texture_scale.specimen import Specimen, find_specimen
from texture_scale.tables import Row, read_rows
from texture_scale.tables.names import FileNames
from texture_scale.types import Floats

_TABLE, _RATING = "ratings.csv", "scale_of_pattern"
# Fewer could not fill the folds of a cross-validation inside another.
_FEWEST = 24


@dataclass(frozen=True, eq=False)
class Materials:
    """In the order of their files, in which neighbours are often related samples."""

    names: list[str]
    categories: list[str]
    ratings: Floats
    specimens: list[Specimen]


def _specimen(path: Path, row: Row) -> Specimen:
    try:
        return find_specimen(path)
    except TextureScaleError as error:
        raise row.error(f"{path.name}: {error}") from error


def load_materials(folder: str | Path) -> Materials:
    """Read the images in `folder` that its ratings.csv lists.

    The table has the columns `file` and `scale_of_pattern`, and may have `category`.
    """
    table = Path(folder) / _TABLE
    if not table.is_file():
        raise InvalidTable(f"{folder} needs a {_TABLE}, with the columns file and {_RATING}.")
    paths = sorted(path for path in Path(folder).iterdir() if path.is_file())
    names, rows = FileNames([path.name for path in paths]), dict[Path, Row]()
    for row in read_rows(table, ("file", _RATING)):
        if rows.setdefault(paths[names.find(row["file"], row.line)], row) is not row:
            raise row.error(f"{row['file']!r} is listed twice. Keep one rating of each image.")
    rows = dict(sorted(rows.items()))
    ratings = np.array([row.number(_RATING) for row in rows.values()])
    if len(np.unique(ratings)) < _FEWEST:
        raise InvalidTable(f"{table} needs at least {_FEWEST} materials with different ratings.")
    return Materials(
        names=[path.name for path in rows],
        categories=[row["category"] for row in rows.values()],
        ratings=ratings,
        specimens=[_specimen(path, row) for path, row in rows.items()],
    )
