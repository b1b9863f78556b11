"""What the thesis's simplified method measures: the mean texture curve at one blur."""

import numpy as np

from texture_scale.image.frame import to_frame
from texture_scale.thv import thv_curves
from texture_scale.types import Floats, Grey

FEATURE_COUNT = 1
_BLUR_PX = 4.0  # The thesis's σB.


def features(square: Grey) -> Floats:
    return np.array([thv_curves(to_frame(square), windows=(_BLUR_PX,)).mean()])
