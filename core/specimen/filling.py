"""Covering left-out pixels with the specimen itself."""

import cv2
import numpy as np

from texture_scale.types import Grey, Mask


def filled(grey: Grey, valid: Mask) -> Grey:
    """Mirror the specimen in its nearest edge."""
    _, labels = cv2.distanceTransformWithLabels(
        (~valid).view(np.uint8), cv2.DIST_L2, 5, labelType=cv2.DIST_LABEL_PIXEL
    )
    nearest = np.array(np.nonzero(valid))[:, labels - 1]
    limit = np.array(grey.shape)[:, None, None] - 1
    mirrored = np.clip(2 * nearest - np.indices(grey.shape), 0, limit)
    return np.asarray(grey[*np.where(valid[*mirrored], mirrored, nearest)])
