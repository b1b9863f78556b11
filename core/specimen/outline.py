"""A mask from an outline that someone drew round the specimen."""

import cv2
import numpy as np

from texture_scale.errors import InvalidRegion
from texture_scale.image.picture import Picture
from texture_scale.types import Mask


def outline_mask(outline: str, picture: Picture) -> Mask:
    """True within the polygon `x1,y1,x2,y2,…`, whose corners are in the original's pixels."""
    try:
        corners = np.array([int(number) for number in outline.split(",")], np.int32).reshape(-1, 2)
    except (ValueError, OverflowError):
        corners = np.zeros((0, 2), np.int32)
    if len(corners) < 3 or corners.min() < 0 or (corners > (picture.width, picture.height)).any():
        raise InvalidRegion(
            "An outline is x,y for each of at least three corners, as whole numbers within the "
            f"{picture.width}×{picture.height} image: for example 0,0,500,0,250,400."
        )
    mask = np.zeros((picture.height, picture.width), np.uint8)
    cv2.fillPoly(mask, [corners], 1)
    return mask.view(bool)
