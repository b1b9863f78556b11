"""The grid of the map, and cheap statistics of each of its cells."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from texture_scale.image.frame import resample
from texture_scale.image.lighting import flattened
from texture_scale.image.tones import grey_levels
from texture_scale.image.views import reduced
from texture_scale.lengths.spectrum import pixel_noise
from texture_scale.types import Grey, Mask

CELLS_ACROSS = 80
_FINEST_SIDE_PX = 2000


@dataclass(frozen=True, eq=False)
class Cells:
    """Arrays of (rows, columns), with `CELLS_ACROSS` cells on the image's short side.

    `noise` is the variance of pixel noise. `bands` holds the energy in each band of a Laplacian
    pyramid, from single pixels up to one cell. `shade` is the mean grey.
    """

    noise: Grey
    bands: list[Grey]
    shade: Grey

    @property
    def fine(self) -> Grey:
        return self.bands[0]

    @property
    def coarse(self) -> Grey:
        return np.asarray(np.sum(self.bands[1:], axis=0))


def measure_cells(grey: Grey) -> Cells:
    """Measure near the image's own resolution, where fine texture still differs from noise."""
    rows, columns = (round(CELLS_ACROSS * n / min(grey.shape)) for n in grey.shape)

    def energy(response: Grey) -> Grey:
        # A small specimen's bands are enlarged, which can overshoot below zero.
        return np.maximum(resample(np.square(response, response), columns, rows), 0)

    grid = reduced(grey, math.ceil(min(grey.shape) / _FINEST_SIDE_PX))
    grid = flattened(grid, grey_levels(grid), degree=0)
    noise = energy(pixel_noise(grid))
    bands: list[Grey] = []
    while len(bands) < 2 or min(grid.shape) > 1.5 * CELLS_ACROSS:
        coarser = np.asarray(cv2.pyrDown(grid), np.float32)
        grid -= cv2.pyrUp(coarser, dstsize=grid.shape[::-1])
        bands.append(energy(grid))
        grid = coarser
    return Cells(noise, bands, resample(grid, columns, rows))


def pooled(values: Grey, mask: Mask, sigma: float) -> Grey:
    """A Gaussian average over cells that leaves out what is not in the mask."""
    inside = mask.astype(np.float32)
    total, weight = (cv2.GaussianBlur(layer, (0, 0), sigma) for layer in (values * inside, inside))
    return np.asarray(total / np.maximum(weight, 1e-6), np.float32)


def local_looks(cells: Cells, mask: Mask) -> Grey:
    """(rows, columns, k): the log contrast at each scale round each cell, and the shade there."""
    shades = [cells.shade, *(pooled(cells.shade, mask, sigma) for sigma in (1, 2))]
    energies = [*cells.bands[-3:], (shades[0] - shades[1]) ** 2, (shades[1] - shades[2]) ** 2]
    contrast = np.sqrt(np.sum(energies, axis=0)[mask].mean()) + 1e-9
    logs = [np.log(pooled(np.sqrt(energy), mask, 2) / contrast + 0.02) for energy in energies]
    return np.dstack([*logs, pooled(cells.shade, mask, 3) / (3 * contrast)]).astype(np.float32)
