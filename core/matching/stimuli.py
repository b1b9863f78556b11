"""Dong and Chantler's three stimuli. Each keeps one kind of information about a texture.

All take an image with its `region` and `page`, and use the whole of it unless given a region.
"""

import numpy as np
import scipy.fft
from numpy.typing import NDArray

from texture_scale.drawing.backdrop import backdrop
from texture_scale.errors import TextureScaleError
from texture_scale.image.region import RegionLike
from texture_scale.matching.edges import require_contours, skeleton, standardise
from texture_scale.reading import ImageLike, load
from texture_scale.types import Grey, Mask

_GREEN = (0, 255, 0)


def contour_map(
    image: ImageLike, region: RegionLike | None = None, page: int | None = None
) -> Mask:
    """True on the thinned Canny edges, in the image's own shape. Keeps long-range shape."""
    grey = _pixels(image, region, page)
    require_contours(grey)
    return skeleton(standardise(grey))


def phase_scrambled(
    image: ImageLike, region: RegionLike | None = None, page: int | None = None, seed: int = 0
) -> Grey:
    """Grey values with the image's mean and power spectrum, but random phases. Not clipped."""
    grey = _pixels(image, region, page)
    # The phases of real noise have the symmetry that keeps the result real.
    phases = np.angle(scipy.fft.rfft2(np.random.default_rng(seed).standard_normal(grey.shape)))
    phases[0, 0] = 0
    spectrum = scipy.fft.rfft2(grey) * np.exp(1j * phases)
    return np.asarray(scipy.fft.irfft2(spectrum, grey.shape), np.float32)


def shuffled_blocks(
    image: ImageLike,
    region: RegionLike | None = None,
    page: int | None = None,
    seed: int = 0,
    block_px: int = 19,
) -> NDArray[np.uint8]:
    """An RGB picture of the image's whole blocks in random order. Keeps only local structure.

    Green lines, one pixel wide, go between and around the blocks and hide none of them.
    """
    grey = _pixels(image, region, page)
    if not 1 <= block_px <= min(grey.shape):
        raise TextureScaleError(f"Choose blocks of 1 to {min(grey.shape)} px.")
    rows, columns = (side // block_px for side in grey.shape)
    shown = np.asarray(backdrop(grey, max(grey.shape)))[: rows * block_px, : columns * block_px]
    blocks = shown.reshape(rows, block_px, columns, block_px).swapaxes(1, 2)
    shuffled = np.random.default_rng(seed).permutation(blocks.reshape(-1, block_px, block_px))
    pitch = block_px + 1
    picture = np.full((rows * pitch + 1, columns * pitch + 1, 3), _GREEN, np.uint8)
    for (row, column), block in zip(np.ndindex(rows, columns), shuffled, strict=True):
        top, left = row * pitch + 1, column * pitch + 1
        picture[top : top + block_px, left : left + block_px] = block[..., None]
    return picture


def _pixels(image: ImageLike, region: RegionLike | None, page: int | None) -> Grey:
    picture = load(image, page)
    return picture.grey if region is None else picture.square(region)[1]
