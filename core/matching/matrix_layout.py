"""Where the names and the values are, in a square matrix as people save it."""

import re
from collections.abc import Sequence

from texture_scale.errors import InvalidTable

# Each with its line number.
Label = tuple[int, str]
Record = tuple[int, list[str]]

EMPTY_CELLS = {"", "-", "na", "n/a", "#n/a", "nan", "null"}

_FEWEST_IMAGES = 3


def matrix_layout(grid: list[Record], images: int) -> tuple[list[Label], list[Label], list[Record]]:
    """The labels of the columns, those of the rows, and the rows of values.

    A matrix with no labels at all must cover all `images`, and gets labels that count them.
    """
    whole = _trimmed(grid)
    (line, first), *rest = whole
    width, edge = len(first), [cells[0] for _, cells in rest]
    # A first row of 0.0, 1.0, 2.0 is more likely to be distances.
    header = all(map(str.isdigit, first)) and counts_up(first) and edge != first[1:]
    if len(whole) == width == images and all(map(_is_number, first)) and not header:
        counted = [(line, str(number)) for number in range(width)]
        return counted, counted, whole
    if len(rest) == width and not _is_text(edge):
        top = [(line, name) for name in first]
        return top, top, rest
    if len(rest) == width - 1 and not any(re.fullmatch(r"-?0?[.,]\d+", cell) for cell in edge):
        # R leaves out the corner cell.
        top = [(line, name) for name in (first[1:] if first[-1] else first[:-1])]
        return top, *_labelled(rest)
    if len(whole) == width - 1 and first[0] and all(map(_is_number, first[1:])):
        side, body = _labelled(whole)
        return side, side, body
    raise InvalidTable(
        f"The matrix is not square: from line {line} it has {len(whole)} rows and {width} "
        "columns. It needs a header of image names, then one row for each image and no others."
    )


def counts_up(cells: list[str]) -> bool:
    """Whether the cells run 0, 1, 2… or 1, 2, 3…"""
    try:
        numbers = [float(cell) for cell in cells]
    except ValueError:
        return False
    return any(numbers == list(range(first, first + len(cells))) for first in (0, 1))


def _labelled(records: list[Record]) -> tuple[list[Label], list[Record]]:
    return [(n, cells[0]) for n, cells in records], [(n, cells[1:]) for n, cells in records]


def _trimmed(grid: list[Record]) -> list[Record]:
    """Rows of one width, without titles, notes or empty columns, and with any names first."""
    filled = [sum(map(bool, cells)) for _, cells in grid]
    if max(filled, default=0) < _FEWEST_IMAGES:
        raise InvalidTable(
            f"The matrix needs rows and columns for {_FEWEST_IMAGES} images or more."
        )
    # Titles above the matrix are much shorter than its first row.
    start = next(i for i, n in enumerate(filled) if n >= max(_FEWEST_IMAGES, max(filled) - 1))
    header, width = set(grid[start][1]) - {""}, max(len(cells) for _, cells in grid)
    # Notes below it fill only the first cell, as does the last row of an upper triangle.
    kept = [(n, cells) for n, cells in grid[start:] if any(cells[1:]) or cells[0] in header]
    padded = (cells + [""] * (width - len(cells)) for _, cells in kept)
    columns = [column for column in zip(*padded, strict=True) if any(column)]
    if texts := [column for column in columns if _is_text(column[1:])]:
        names = max(texts, key=lambda column: len(header.intersection(column[1:])))
        columns = [names, *(column for column in columns if not _is_text(column[1:]))]
    rows = zip(*columns, strict=True)
    return [(line, list(cells)) for (line, _), cells in zip(kept, rows, strict=True)]


def _is_number(cell: str) -> bool:
    return bool(re.fullmatch(r"[-+−]?[\d.,]+(e[-+]?\d+)?%?", cell, re.IGNORECASE))


def _is_text(cells: Sequence[str]) -> bool:
    filled = [cell for cell in cells if cell.casefold() not in EMPTY_CELLS]
    return bool(filled) and not any(map(_is_number, filled))
