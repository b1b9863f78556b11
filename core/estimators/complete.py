"""What the thesis's complete method measures: all 25 texture curves."""

from texture_scale.image.frame import to_frame
from texture_scale.thv import GAMMAS, SIGMAS, WINDOWS, thv_curves
from texture_scale.types import Floats, Grey

FEATURE_COUNT = len(SIGMAS) * len(GAMMAS) * len(WINDOWS)


def features(square: Grey) -> Floats:
    return thv_curves(to_frame(square)).ravel()
