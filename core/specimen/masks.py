"""A user's own statement of which pixels are specimen."""

import cv2
import numpy as np

from texture_scale.errors import InvalidRegion, TextureScaleError
from texture_scale.image.picture import Picture
from texture_scale.reading import ImageLike, Limits, load
from texture_scale.types import Mask

MaskLike = ImageLike


class InvalidMask(InvalidRegion):
    code = "invalid_mask"


def read_mask(mask: MaskLike, picture: Picture, limits: Limits) -> Mask:
    """True where `mask` is non-zero, on the grid of `picture.grey`."""
    if isinstance(mask, np.ndarray) and mask.ndim == 2:
        kept = np.nan_to_num(mask) != 0
    else:
        try:
            kept = load(mask, limits=Limits(1, None, limits.max_pixels)).grey != 0
        except TextureScaleError as error:
            raise InvalidMask(f"The mask cannot be used. {error}") from error
    if kept.shape != (picture.height, picture.width):
        raise InvalidMask(
            f"The mask is {kept.shape[1]}×{kept.shape[0]} px, but the image is "
            f"{picture.width}×{picture.height}. Give a mask of the image's size."
        )
    rows, columns = picture.grey.shape
    if picture.origin:
        x, y = picture.origin
        return np.asarray(kept[y : y + rows, x : x + columns])
    return cv2.resize(kept.view(np.uint8), (columns, rows), interpolation=cv2.INTER_NEAREST) > 0
