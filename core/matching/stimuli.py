"""Dong and Chantler's three stimuli. Each keeps one kind of information about a texture.

All take an image with its `region` and `page`, and use the whole of its specimen.
"""

import numpy as np
import scipy.fft
from numpy.typing import NDArray

from texture_scale.drawing.backdrop import backdrop
from texture_scale.errors import TextureScaleError
from texture_scale.image.arithmetic import default_arithmetic
from texture_scale.image.region import RegionLike
from texture_scale.matching.edges import require_contours, skeleton, standardise
from texture_scale.specimen import SpecimenLike, find_specimen
from texture_scale.types import Grey, Mask

_GREEN = (0, 255, 0)


@default_arithmetic
def contour_map(
    image: SpecimenLike, region: RegionLike | None = None, page: int | None = None
) -> Mask:
    """True on the thinned Canny edges, in the specimen's own shape. Keeps long-range shape."""
    grey = find_specimen(image, region, page).grey
    require_contours(grey)
    return skeleton(standardise(grey))


@default_arithmetic
def phase_scrambled(
    image: SpecimenLike, region: RegionLike | None = None, page: int | None = None, seed: int = 0
) -> Grey:
    """Grey values with the image's mean and power spectrum, but random phases. Not clipped."""
    grey = find_specimen(image, region, page).grey
    # The phases of real noise have the symmetry that keeps the result real.
    phases = np.angle(scipy.fft.rfft2(np.random.default_rng(seed).standard_normal(grey.shape)))
    phases[0, 0] = 0
    spectrum = scipy.fft.rfft2(grey) * np.exp(1j * phases)
    return np.asarray(scipy.fft.irfft2(spectrum, grey.shape), np.float32)


@default_arithmetic
def shuffled_blocks(
    image: SpecimenLike,
    region: RegionLike | None = None,
    page: int | None = None,
    seed: int = 0,
    block_px: int = 19,
) -> NDArray[np.uint8]:
    """An RGB picture of the image's whole blocks in random order. Keeps only local structure.

    Green lines, one pixel wide, go between and around the blocks and hide none of them.
    """
    grey = find_specimen(image, region, page).grey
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
