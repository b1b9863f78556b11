"""What `neural` adds to `robust`'s features: statistics of a pretrained encoder's tokens."""

import numpy as np

from texture_scale.estimators.encoder import BLOCKS, PATCH_PX, WIDTH, token_statistics
from texture_scale.image.frame import FRAME_PX, resample
from texture_scale.image.lighting import standardised
from texture_scale.types import Floats, Grey

_VIEW_PX = 11 * PATCH_PX
_CLOSE_UP_OF_PX = FRAME_PX // 2

# Two views, each with a mean and a spread for every block and channel.
FEATURE_COUNT = 2 * len(BLOCKS) * 2 * WIDTH


def features(square: Grey) -> Floats:
    """The whole square and a close-up of its centre, each seen in both polarities."""
    square = resample(square, _CLOSE_UP_OF_PX, _CLOSE_UP_OF_PX)
    margin = (_CLOSE_UP_OF_PX - _VIEW_PX) // 2
    whole = standardised(resample(square, _VIEW_PX, _VIEW_PX))
    centre = standardised(square[margin:-margin, margin:-margin])
    views = [whole, -np.rot90(whole), np.rot90(centre, 3), -np.rot90(centre, 2)]
    return np.asarray(token_statistics(views).reshape(2, 2, -1).mean(axis=1).ravel())
