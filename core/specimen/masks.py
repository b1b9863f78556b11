"""A user's own statement of which pixels are specimen."""

from dataclasses import replace

import cv2
import numpy as np

from texture_scale.errors import InvalidMask, TextureScaleError
from texture_scale.image.picture import Picture
from texture_scale.reading import ImageLike, Limits, load
from texture_scale.types import Grey, Mask

MaskLike = ImageLike

# JPEG's ringing stays within this share of white, and takes more values than this.
_RINGING = 0.2
_FEW_LABELS = 4


def read_mask(mask: MaskLike, picture: Picture, limits: Limits) -> Mask:
    """True where `mask` is non-zero, on the grid of `picture.grey`."""
    part = picture.region_of(picture.whole) if picture.origin else None
    if isinstance(mask, np.ndarray) and mask.ndim == 2 and mask.dtype.kind in "buif":
        _check_size(mask.shape[1], mask.shape[0], picture)
        x, y = picture.origin or (0, 0)
        kept = np.nan_to_num(mask[y : y + part.height, x : x + part.width] if part else mask) != 0
    else:
        try:
            drawn = load(mask, limits=replace(limits, min_side=1), region=part)
        except TextureScaleError as error:
            raise InvalidMask(f"The mask cannot be used. {error}") from error
        _check_size(drawn.width, drawn.height, picture)
        where = drawn.chosen_box(part).slices
        kept = _non_zero(drawn.grey[where])
        if drawn.missing is not None:
            kept &= ~drawn.missing[where]
    size = picture.grey.shape[::-1]
    return np.asarray(cv2.resize(kept.view(np.uint8), size, interpolation=cv2.INTER_NEAREST), bool)


def _check_size(width: int, height: int, picture: Picture) -> None:
    if (width, height) != (picture.width, picture.height):
        raise InvalidMask(
            f"The mask is {width}×{height} px, but the image is "
            f"{picture.width}×{picture.height}. Give a mask of the image's size."
        )


def _non_zero(values: Grey) -> Mask:
    """A black and white mask that was saved as JPEG has faint specks, which mean nothing."""
    if values.max() == 255:
        faint, white = values < _RINGING * 255, values > (1 - _RINGING) * 255
        specks = values[faint & (values > 0)]
        two_level = np.mean(faint | white) > 0.99 and specks.size < np.count_nonzero(white)
        if two_level and len(np.unique(specks)) > _FEW_LABELS:
            return values > 127
    return np.asarray(values != 0)
