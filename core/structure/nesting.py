"""The size of a lattice's cell, and when one lattice lies within another."""

import numpy as np

from texture_scale.structure.lattice import Lattice

# Doubling a square cell turns it, and lengthens its sides by √2 only. This is a little less.
_NEXT_CELL = 1.3
# Stripes over a cell must be more than its threads lying in pairs.
_NEXT_STRIPES = 2.2
# A cell spans a whole number of rows, to within this, and at most this many.
_ROW_TOLERANCE, _MOST_ROWS = 0.1, 2


def extend(lattices: list[Lattice], found: Lattice) -> bool:
    """Add a lattice to those that run from fine to coarse if it tells more, and say if it did."""
    rows = lattices and len(found) > len(lattices[-1]) and _has_rows(found, lattices[-1][0])
    finer = lattices[:-1] if rows else lattices
    if not found or (finer and not is_coarser(found, finer[-1])):
        return False
    lattices[:] = [*finer, found]
    return True


def is_coarser(lattice: Lattice, other: Lattice) -> bool:
    ratio = _NEXT_STRIPES if len(lattice) < len(other) else _NEXT_CELL
    return abs(lattice[-1]) > ratio * abs(other[-1])


def longest_wave(lattice: Lattice) -> float:
    """The longest period of anything that repeats on a lattice: the greater height of its cell."""
    first, last = lattice[0], lattice[-1]
    return abs((last / first).imag * abs(first)) if len(lattice) == 2 else abs(first)


def upright_box(lattice: Lattice) -> tuple[float, float]:
    """The width and height of one cell. Stripes get a square that a whole period can cross."""
    if len(lattice) == 1:
        return abs(lattice[0]), abs(lattice[0])
    return sum(abs(vector.real) for vector in lattice), sum(abs(vector.imag) for vector in lattice)


def _has_rows(cell: Lattice, period: complex) -> bool:
    """Whether stripes are only the rows of a cell, as the courses of a wall are."""
    rows = np.abs([(vector / period).real for vector in cell])
    return bool(
        np.abs(rows - rows.round()).max() < _ROW_TOLERANCE and rows.round().max() <= _MOST_ROWS
    )
