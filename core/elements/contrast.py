"""Take out of a picture what says nothing of size: its lighting, contrast and polarity."""

import cv2
import numpy as np

from texture_scale.types import Grey, Mask

# Wider than the elements that the network sizes, so that it sees them whole.
_SURROUND_PX = 20
_COARSE = 8
# The share of the whole picture's variance that is added to the local one, so that the noise of
# an empty background is not raised to the contrast of the elements.
_VARIANCE_FLOOR = 0.15


def standardised(grey: Grey, valid: Mask) -> Grey:
    """Local contrast, with the longer tail of greys made the bright one. 0 where not `valid`."""
    weight = valid.astype(np.float32)
    cover = _surround(weight) + 1e-4

    def local_mean(values: Grey) -> Grey:
        return np.asarray(cv2.resize(_surround(values) / cover, grey.shape[::-1]))

    detail = np.where(valid, grey - cv2.mean(grey, valid.astype(np.uint8))[0], 0)
    detail /= np.abs(detail).max() or 1
    detail = (detail - local_mean(detail)) * weight
    power = detail * detail
    floor = _VARIANCE_FLOOR * float(power.sum() / max(1, weight.sum())) + 1e-9
    detail = (detail / np.sqrt(local_mean(power) + floor)).clip(-5, 5)
    return np.asarray(detail if (detail * np.abs(detail)).sum() >= 0 else -detail)


def _surround(values: Grey) -> Grey:
    size = [-(-side // _COARSE) for side in values.shape[::-1]]
    coarse = cv2.resize(values, size, interpolation=cv2.INTER_AREA)
    sigma = _SURROUND_PX / _COARSE
    return np.asarray(cv2.GaussianBlur(coarse, (0, 0), sigma, borderType=cv2.BORDER_CONSTANT))
