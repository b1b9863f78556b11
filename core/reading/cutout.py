"""The part of a cut-out that is all picture. A flat surround would pass for coarse texture."""

import math

import cv2
import numpy as np

from texture_scale.image.picture import Picture
from texture_scale.image.region import Region
from texture_scale.types import Samples

# Less than this of the central square does not move an estimate.
_NEGLIGIBLE = 0.02
# In lace or a stencil the gaps are the texture, and any solid square is a small part of it.
_LEAST_SHARE = 0.3


def solid_square(picture: Picture, gaps: Samples) -> Region | None:
    """The largest square free of `gaps` (uint8, 1 where pixels were filled in), if it is needed."""
    rows, columns = picture.grey.shape
    gaps = cv2.resize(gaps, (columns, rows), interpolation=cv2.INTER_NEAREST)
    # Mere specks do no harm.
    missing = cv2.morphologyEx(gaps, cv2.MORPH_OPEN, np.ones((5, 5)), dst=gaps)
    side = min(rows, columns)
    top, left = (rows - side) // 2, (columns - side) // 2
    if missing[top : top + side, left : left + side].mean() < _NEGLIGIBLE:
        return None
    # A square of side 2d − 1 fits around a pixel that is d king's moves from any gap or edge.
    reach = cv2.distanceTransform(np.pad(1 - missing, 1), cv2.DIST_C, 3)[1:-1, 1:-1]
    radius = int(reach.max()) - 1
    size = 2 * radius + 1
    visible = missing.size - np.count_nonzero(missing)
    if size < picture.min_side or size**2 < _LEAST_SHARE * min(visible, side**2):
        return None
    ys, xs = np.nonzero(reach > radius)
    central = np.argmin(np.hypot(ys - rows / 2, xs - columns / 2))
    y = math.floor((ys[central] - radius) / picture.row_scale)
    return Region(int(xs[central]) - radius, y, size)
