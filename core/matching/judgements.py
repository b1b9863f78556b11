"""People's judgements of similarity, as a matrix or as pairs of pairs, read from CSV."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from texture_scale.errors import InvalidTable
from texture_scale.matching.matrix_layout import (
    EMPTY_CELLS,
    Label,
    Record,
    counts_up,
    matrix_layout,
)
from texture_scale.matching.measures import Matrix
from texture_scale.tables import Row, TableLike, read_grid, read_rows
from texture_scale.tables.names import FileNames
from texture_scale.types import Indices
from texture_scale.units import has_decimal_commas

PAIR_COLUMNS = ("alike_a", "alike_b", "unlike_a", "unlike_b")


def read_pairs_of_pairs(table: TableLike, images: Sequence[str]) -> Indices:
    """(trials, 4) indices into `images`, which are POSIX paths, in the order of `PAIR_COLUMNS`."""
    names = FileNames(images)
    rows = read_rows(table, PAIR_COLUMNS)
    return np.array([[names.find(row[key], row.line) for key in PAIR_COLUMNS] for row in rows])


def read_matrix(
    table: TableLike, images: Sequence[str], distances: bool = False
) -> tuple[list[int], Matrix]:
    """Indices into `images`, and those images' symmetric matrix, in which larger is more alike.

    Names may run along the top, down the side, both or neither. One triangle is enough, and
    where both are given they are averaged. The diagonal comes back as zero.
    """
    names = FileNames(images)
    top, side, body = matrix_layout(read_grid(table), len(images))
    # pandas numbers whichever edge has no names, and the order is then that of the other edge.
    top = side if _only_count(top, names) else top
    side = top if _only_count(side, names) else side
    columns, rows = (_find_all(edge, names, images) for edge in (top, side))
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


def _find_all(labels: Sequence[Label], names: FileNames, images: Sequence[str]) -> list[int]:
    """Labels that only count all the images mean the folder's order."""
    if len(labels) == len(images) and _only_count(labels, names):
        return list(range(len(labels)))
    found = [names.find(name, line) for line, name in labels]
    index, times = Counter(found).most_common(1)[0]
    if times > 1:
        raise InvalidTable(f"{images[index]} has two rows or columns. Delete one.")
    return found


def _only_count(labels: Sequence[Label], names: FileNames) -> bool:
    """Whether the labels run 0, 1, 2… or 1, 2, 3… and are not the names of files."""
    texts = [text for _, text in labels]
    return counts_up(texts) and not all(text in names for text in texts)


def _numbers(body: Sequence[Record]) -> Matrix:
    commas = has_decimal_commas(cell for _, cells in body for cell in cells)
    values = np.full((len(body), len(body)), np.nan)
    for row, (line, cells) in enumerate(body):
        for column, cell in enumerate(cells):
            if cell.casefold() not in EMPTY_CELLS:
                name = f"value {column + 1}"
                alone = Row(line, {name: cell}, frozenset([name] if commas else ()))
                values[row, column] = alone.number(name)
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
