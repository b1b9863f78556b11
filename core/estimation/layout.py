"""How texture changes across an image: abruptly, as between two materials, or steadily, as
under perspective. Both are judged on a 7×7 grid of cells."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from texture_scale.estimators.pyramid import pyramid
from texture_scale.image.lighting import contrast_of, without_lighting
from texture_scale.image.tones import unit_range
from texture_scale.types import Floats, Grey

SIDE = 320
_SIDES = (SIDE, 160, 80, 40)
_CELLS = 7
# Differences smaller than this do not count, however even the rest of the image is.
_TEXTURE_TOLERANCE = 0.04
_LIGHT_TOLERANCE = 0.4
# The rest were set on the album, and on mosaics and slanted views made from it.
# The cells keep this far from the border, and reach this far from their centres, in cells.
_BORDER_CELLS, _REACH_CELLS = 0.7, 0.9
# The scatter of log element size that even a perfectly regular texture is taken to have.
_LEAST_SCATTER = 0.03
# Shares of the mean energy: a floor under its logarithms, and what counts as none.
_ENERGY_FLOOR, _NO_ENERGY = 0.03, 0.01
# The splits that are tried, in a square from -1 to 1: straight cuts, discs and boxes.
_CUT_ANGLES, _CUT_OFFSETS = np.arange(8) * np.pi / 8, np.arange(-5, 6) / 10
_DISC_CENTRES, _DISC_RADII, _BOX_HALVES = (-0.3, 0, 0.3), (0.5, 0.65, 0.8, 1), (0.5, 0.7)
# Keep flat artwork out of logarithms and divisors, in units of the image's variance.
_TINY_SLOPE, _TINY = 1e-4, 1e-6


@dataclass(frozen=True)
class Layout:
    """`split` is the evidence for two regions. `drift` is the steady change in element size,
    over its scatter. `empty` is the share of the area that has no structure."""

    split: float
    drift: float
    empty: float


@cache
def _pooling(side: int) -> Grey:
    """Cells have soft edges, since hard ones would beat against a regular pattern. They keep
    off the border, where the filters see a reflection."""
    places = (np.arange(side) + 0.5) / side * (_CELLS + 2 * _BORDER_CELLS) - _BORDER_CELLS
    offsets = places - (np.arange(_CELLS)[:, None] + 0.5)
    weights = np.cos(np.clip(offsets / _REACH_CELLS, -1, 1) * np.pi / 2) ** 2
    weights[weights < _TINY] = 0
    return np.asarray(weights / weights.sum(axis=1, keepdims=True), np.float32)


def _pool(layer: Grey) -> Floats:
    weights = _pooling(len(layer))
    return np.asarray((weights @ layer @ weights.T).ravel(), float)


@cache
def _patterns() -> tuple[Floats, Floats]:
    """Centred, unit-length columns over the cells: two gradients, and every split to try."""
    x, y = np.meshgrid(*[np.linspace(-1, 1, 8 * _CELLS)] * 2)
    shapes = [x * np.cos(a) + y * np.sin(a) > at for a in _CUT_ANGLES for at in _CUT_OFFSETS]
    distances = [np.hypot(x - a, y - b) for a in _DISC_CENTRES for b in _DISC_CENTRES]
    shapes += [distance < radius for distance in distances for radius in _DISC_RADII]
    shapes += [np.maximum(abs(x), abs(y)) < half for half in _BOX_HALVES] + [x * y > 0]
    columns = np.array([_pool(shape.astype(np.float32)) for shape in (x, y, *shapes)]).T
    columns -= columns.mean(axis=0)
    columns /= np.linalg.norm(columns, axis=0)
    return columns[:, :2], columns[:, 2:]


def _explained(values: Floats, columns: Floats) -> Floats:
    """The variance of each row of `values` that each pattern accounts for."""
    return np.asarray((values @ columns) ** 2 / _CELLS**2)


def _split(values: Floats, tolerance: Floats) -> float:
    """How much better the best split explains the cells than a smooth gradient does."""
    gradients, splits = _patterns()
    by_split = _explained(values, splits)
    gain = np.maximum(by_split - _explained(values, gradients).sum(axis=1, keepdims=True), 0)
    scatter = values.var(axis=1, keepdims=True) - by_split + tolerance[:, None] ** 2
    return float(np.log1p(gain / scatter).sum(axis=0).max())


def _drift(log_sizes: Floats) -> float:
    gradients = _patterns()[0]
    scatter = log_sizes.var(axis=1) - _explained(log_sizes, gradients).sum(axis=1)
    size = np.average(log_sizes, axis=0, weights=1 / (scatter + _LEAST_SCATTER**2))
    steady = _explained(size, gradients).sum()
    return float(np.sqrt(steady) / (np.sqrt(max(size.var() - steady, 0)) + _LEAST_SCATTER))


def measure_layout(square: Grey) -> Layout:
    """Measure a 320×320 square."""
    light = unit_range(square)
    detail = without_lighting(light)
    contrast = contrast_of(detail)
    pooled = []
    for level in pyramid(detail / contrast, _SIDES):
        layer = level.energy()
        pooled.append(list(map(_pool, (layer, np.sqrt(layer), level.edge, *level.direction()))))
    energy, amplitude, edge, cos, sin = np.swapaxes(pooled, 0, 1)
    # Slope against curvature rises with the size of the elements, whatever their contrast.
    log_sizes = np.log((edge + _TINY_SLOPE) / (energy - edge + _TINY_SLOPE))[:3] / 2

    floor = _ENERGY_FLOOR * energy.mean() + _TINY
    strength, padded = np.log(amplitude + 0.5 * np.sqrt(floor)), energy + floor
    overall = strength.mean(axis=0)
    shape = [cos / padded / 2, sin / padded / 2, edge / padded]
    sparseness = np.log((amplitude**2 + floor) / padded) / 2
    values = np.vstack([_pool(light) / contrast, overall, strength - overall, sparseness, *shape])
    tolerance = np.full(len(values), _TEXTURE_TOLERANCE)
    tolerance[:2] = _LIGHT_TOLERANCE, 2 * _TEXTURE_TOLERANCE

    structure = energy[1:].sum(axis=0)
    empty = np.mean(structure < _NO_ENERGY * structure.mean())
    return Layout(_split(values, tolerance), _drift(log_sizes), float(empty))
