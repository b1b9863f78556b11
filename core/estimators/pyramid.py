"""An image's local shape at each scale.

Every step is smooth and centred, so that nothing built on it can depend on gain, offset,
flips or quarter turns, even where the image is exactly flat.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, partial

import cv2
import numpy as np

from texture_scale.image.frame import resample
from texture_scale.types import Grey

# Half-octave steps. Filters are one pixel wide on each grid, and a little less on the first.
SIDES = (320, 224, 160, 112, 80, 56, 40, 28)
_FINEST_SIGMA = 0.65


@dataclass(frozen=True, eq=False)
class Derivatives:
    """Gaussian derivatives on one grid, in units of the image's contrast.

    The slope's direction and the line's are vectors at twice the angle, so that opposite
    directions agree. `edge` and `line` are those vectors' energies.
    """

    edge: Grey
    edge_cos: Grey
    edge_sin: Grey
    blob: Grey
    line: Grey
    line_cos: Grey
    line_sin: Grey

    def energy(self) -> Grey:
        return self.edge + self.blob**2 + self.line

    def direction(self) -> tuple[Grey, Grey]:
        """Edges and lines of either polarity as one vector, no longer than `energy`."""
        twice = 2 * self.blob
        return self.edge_cos + twice * self.line_cos, self.edge_sin + twice * self.line_sin


@cache
def _taps(sigma: float) -> tuple[Grey, ...]:
    x = np.arange(-round(3 * sigma), round(3 * sigma) + 1) / sigma
    bell = np.exp(-(x**2) / 2)
    bell /= bell.sum()
    return tuple(taps.astype(np.float32) for taps in (bell, x * bell, (x**2 - x**2 @ bell) * bell))


def each(change: Callable[[Grey], Grey], grids: Grey) -> Grey:
    """Apply `change` to one grid, or to each of a stack."""
    if grids.ndim == 2:
        return change(grids)
    return change(grids[0])[None] if len(grids) == 1 else np.array([*map(change, grids)])


def _derivative(grids: Grey, x_order: int, y_order: int, sigma: float = 1) -> Grey:
    taps = _taps(sigma)[x_order], _taps(sigma)[y_order]

    def filtered(grid: Grey) -> Grey:
        return np.asarray(cv2.sepFilter2D(grid, -1, *taps, borderType=cv2.BORDER_REFLECT))

    return each(filtered, grids)


def _level(grid: Grey, sigma: float) -> Derivatives:
    orders = (1, 0), (0, 1), (2, 0), (0, 2), (1, 1)
    dx, dy, dxx, dyy, dxy = (_derivative(grid, *order, sigma) for order in orders)
    across, down, line_cos, line_sin = dx**2, dy**2, dxx - dyy, 2 * dxy
    line = line_cos**2 + line_sin**2
    return Derivatives(
        across + down, across - down, 2 * dx * dy, dxx + dyy, line, line_cos, line_sin
    )


def pyramid(square: Grey, sides: tuple[int, ...] = SIDES) -> Iterator[Derivatives]:
    """One level for each of `sides`, from a standardised square of the first side, or a stack."""
    grids = [square]
    for side in sides[1:]:
        finer = next((grid for grid in reversed(grids) if grid.shape[-1] >= 2 * side), square)
        grids.append(each(partial(resample, width=side, height=side), _derivative(finer, 0, 0)))
    # One at a time, so that each reuses the memory of the last.
    return (_level(grid, _FINEST_SIGMA if grid is square else 1) for grid in grids)
