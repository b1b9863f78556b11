"""The 640×640 frame in which people rated textures, and its unit of scale."""

import math

import cv2
import numpy as np

from texture_scale.types import Grey

FRAME_PX = 640

# The line through the thesis's two human studies: log2 of the window's side against jnd.
_LOG2_PX_AT_ZERO = 5.263
LOG2_PX_PER_JND = 0.2046


def window_px_640(jnd: float) -> float:
    return float(2 ** (_LOG2_PX_AT_ZERO + LOG2_PX_PER_JND * jnd))


def jnd_of_window(px_640: float) -> float:
    return (math.log2(px_640) - _LOG2_PX_AT_ZERO) / LOG2_PX_PER_JND


def resample(grey: Grey, width: int, height: int) -> Grey:
    """Resize by area averaging when shrinking, so that fine detail cannot alias."""
    if grey.shape == (height, width):
        return grey
    shrinking = width * height < grey.size
    kernel = cv2.INTER_AREA if shrinking else cv2.INTER_CUBIC
    return np.asarray(cv2.resize(grey, (width, height), interpolation=kernel), np.float32)


def to_frame(square: Grey) -> Grey:
    return resample(square, FRAME_PX, FRAME_PX)
