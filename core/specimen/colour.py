"""Which one number to measure for each coloured pixel."""

import math

import cv2
import numpy as np

from texture_scale.image.lighting import without_lighting
from texture_scale.image.views import halved
from texture_scale.types import Grey, Samples

# Rec. 601, as in the loader.
_LUMA = np.array([0.299, 0.587, 0.114])
CHANNELS = {"red": 0, "green": 1, "blue": 2}

# Colour is judged on the means of blocks, which have little of a camera's colour noise.
_FEWEST_BLOCKS = 120
# Colour starts to count at these multiples of luma's contrast, and counts fully at twice them.
# Both were set just above what plain fabrics and woods show. The first is for colour that luma
# cannot predict, as in a check with a third hue. The second is for colour that follows a faint
# luma, which noise would drown.
_UNPREDICTED = 0.3
_FOLLOWING = 2.0
# JPEG leaves colour contrast of up to these shares of the brightness on a plain material.
_UNPREDICTED_NOISE = 0.03
_FOLLOWING_NOISE = 0.005
# That noise does not shrink with a dark picture's brightness.
_DIMMEST_BYTE = 128.0


def channel(rgb: Samples, name: str) -> Grey:
    return np.ascontiguousarray(rgb[..., CHANNELS[name]], np.float32)


def colour_weights(rgb: Samples) -> Grey | None:
    """Weights for red, green and blue that keep the pattern, or None if luma keeps it."""
    small = _blocks(rgb)
    brightness = max(cv2.mean(np.abs(small)))
    if rgb.dtype == np.uint8:
        brightness = max(brightness, _DIMMEST_BYTE)
    if brightness == 0:
        return None
    planes = np.array([without_lighting(channel(small, name)).ravel() for name in CHANNELS])
    planes /= np.float32(brightness)
    covariance = np.array([[np.dot(a, b) for a in planes] for b in planes], float) / len(planes[0])
    luma_variance = _LUMA @ covariance @ _LUMA + 1e-12
    to_chroma = np.eye(3) - _LUMA
    with_luma = to_chroma @ covariance @ _LUMA
    chroma = to_chroma @ covariance @ to_chroma.T
    unpredicted = chroma - np.outer(with_luma, with_luma) / luma_variance

    weights = _LUMA.copy()
    for spread, multiple, noise in (
        (chroma, _FOLLOWING, _FOLLOWING_NOISE),
        (unpredicted, _UNPREDICTED, _UNPREDICTED_NOISE),
    ):
        variances, axes = np.linalg.eigh(spread)
        contrast = math.sqrt(max(variances[-1], 0) / 3)
        share = min(contrast / math.hypot(multiple * math.sqrt(luma_variance), noise) - 1, 1)
        if share > 0:
            axis = axes[:, -1] @ to_chroma
            # The sign that adds to what is there already, so that nothing cancels.
            weights += math.copysign(share, axis @ covariance @ weights) * axis
    return None if np.array_equal(weights, _LUMA) else weights.astype(np.float32)


def mixed(rgb: Samples, weights: Grey) -> Grey:
    total = np.zeros(rgb.shape[:2], np.float32)
    for name, weight in zip(CHANNELS, weights, strict=True):
        cv2.scaleAdd(channel(rgb, name), float(weight), total, dst=total)
    return total


def _blocks(rgb: Samples) -> Samples:
    while min(rgb.shape[:2]) >= 2 * _FEWEST_BLOCKS:
        rgb = halved(rgb)
    return rgb.astype(np.float32)
