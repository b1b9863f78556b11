"""People's judgements of similarity, as a matrix or as pairs of pairs, read from CSV."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import PurePosixPath

import numpy as np

from texture_scale.errors import InvalidTable
from texture_scale.matching.layout import EMPTY_CELLS, Label, Record, counts_up, matrix_layout
from texture_scale.matching.measures import Matrix
from texture_scale.tables import Row, TableLike, read_grid, read_rows
from texture_scale.types import Indices

PAIR_COLUMNS = ("alike_a", "alike_b", "unlike_a", "unlike_b")


class _Names:
    """Finds an image by its path in the folder or its file name, with or without the extension."""

    def __init__(self, images: Sequence[str]) -> None:
        self._images = images
        self._known: dict[str, set[int]] = defaultdict(set)
        for index, image in enumerate(map(PurePosixPath, images)):
            for name in (image, image.with_suffix(""), image.name, image.stem):
                self._known[self._key(str(name))].add(index)

    def find(self, name: str, line: int) -> int:
        found = sorted(self._known.get(self._key(name), ()))
        if len(found) == 1:
            return found[0]
        if found:
            first, second = (self._images[index] for index in found[:2])
            raise Row(line, {}).error(f"{name!r} could be {first} or {second}. Write it in full.")
        raise Row(line, {}).error(f"the folder has no image called {name[:80]!r}.")

    def find_all(self, labels: Sequence[Label]) -> list[int]:
        """Labels that only count all the images mean the folder's order."""
        if len(labels) == len(self._images) and self.only_count(labels):
            return list(range(len(labels)))
        found = [self.find(name, line) for line, name in labels]
        index, times = Counter(found).most_common(1)[0]
        if times > 1:
            raise InvalidTable(f"{self._images[index]} has two rows or columns. Delete one.")
        return found

    def only_count(self, labels: Sequence[Label]) -> bool:
        """Whether the labels run 0, 1, 2… or 1, 2, 3… and are not the names of files."""
        keys = [self._key(name) for _, name in labels]
        return counts_up(keys) and not all(key in self._known for key in keys)

    @staticmethod
    def _key(name: str) -> str:
        # Spreadsheets save 007 as 7, pandas as 7.0, and NumPy as 7.000e+00.
        name = unicodedata.normalize("NFKC", name).casefold().replace("\\", "/")
        if re.fullmatch(r"\d(\.\d+)?e\+0\d", name):
            return f"{float(name):g}"
        return re.sub(r"^0*(\d+)(\.0+)?$", r"\1", name)


def read_pairs_of_pairs(table: TableLike, images: Sequence[str]) -> Indices:
    """(trials, 4) indices into `images`, which are POSIX paths, in the order of `PAIR_COLUMNS`."""
    names = _Names(images)
    rows = read_rows(table, PAIR_COLUMNS)
    return np.array([[names.find(row[key], row.line) for key in PAIR_COLUMNS] for row in rows])


def read_matrix(
    table: TableLike, images: Sequence[str], distances: bool = False
) -> tuple[list[int], Matrix]:
    """Indices into `images`, and those images' symmetric matrix, in which larger is more alike.

    Names may run along the top, down the side, both or neither. One triangle is enough, and
    where both are given they are averaged. The diagonal comes back as zero.
    """
    names = _Names(images)
    top, side, body = matrix_layout(read_grid(table), len(images))
    # pandas numbers whichever edge has no names, and the order is then that of the other edge.
    top = side if names.only_count(top) else top
    side = top if names.only_count(side) else side
    columns, rows = names.find_all(top), names.find_all(side)
    if stray := set(rows) - set(columns):
        raise InvalidTable(f"{images[min(stray)]} has a row but no column. Give it both.")
    row_of = {image: row for row, image in enumerate(rows)}
    body = [body[row_of[image]] for image in columns]
    values = _numbers(body) * (-1 if distances else 1)
    _check_direction(values, distances)
    np.fill_diagonal(values, 0)
    values = np.where(np.isnan(values), values.T, values)
    if np.isnan(values).any():
        row, column = np.argwhere(np.isnan(values))[0]
        raise Row(body[row][0], {}).error(
            f"{images[columns[row]]} with {images[columns[column]]} has no value. Fill it in."
        )
    if not np.ptp((values + values.T)[np.triu_indices(len(values), 1)]):
        raise InvalidTable("Every pair has the same value, so the matrix ranks nothing.")
    return columns, (values + values.T) / 2


def _numbers(body: Sequence[Record]) -> Matrix:
    # Beside 0,566, a cell of 1,000 can only mean one.
    decimal_comma = any(cell.startswith("0,") for _, cells in body for cell in cells)
    values = np.full((len(body), len(body)), np.nan)
    for row, (line, cells) in enumerate(body):
        for column, cell in enumerate(cells):
            if cell.casefold() not in EMPTY_CELLS:
                name, text = (
                    f"value {column + 1}",
                    cell.replace(",", ".") if decimal_comma else cell,
                )
                values[row, column] = Row(line, {name: text}).number(name)
    return values


def _check_direction(values: Matrix, distances: bool) -> None:
    """Refuse a matrix in which every image is least like itself."""
    others = values[~np.eye(len(values), dtype=bool) & ~np.isnan(values)]
    if others.size and others.max() > others.min() >= np.diagonal(values).max():
        raise InvalidTable(
            "The diagonal holds the largest values, so these look like similarities. "
            "Leave out --distances."
            if distances
            else "The diagonal holds the smallest values, so these look like distances. "
            "Add --distances, or if they are similarities, empty the diagonal."
        )
