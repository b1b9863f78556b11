"""How blurred an image's edges are."""

import math

import cv2
import numpy as np

from texture_scale.types import Grey

# Enough smoothing to keep pixel noise from passing for sharp edges.
_SMOOTHING_PX = 0.8


def edge_blur_px(patches: list[Grey]) -> float | None:
    """The width of the strongest edges, as a Gaussian's standard deviation. None if all is flat.

    Across an edge of width σ, slope⁴ adds up to 4σ² times (slope × curvature)², however many edges
    there are. The smoothing is included, so a perfectly sharp edge gives about 0.8.
    """
    level, span = patches[0][0, 0], max(np.ptp(patch) for patch in patches) or 1
    steep = bent = 0.0
    for patch in patches:
        smooth = cv2.GaussianBlur((patch - level) / span, (5, 5), _SMOOTHING_PX)
        across, down = (cv2.Sobel(smooth, -1, *order, scale=1 / 8) for order in ((1, 0), (0, 1)))
        slope = (across * across + down * down)[2:-2, 2:-2]
        curvature = cv2.Laplacian(smooth, -1, ksize=3, scale=1 / 4)[2:-2, 2:-2]
        steep += float(np.vdot(slope, slope))
        bent += float(np.vdot(slope * curvature, curvature))
    return math.sqrt(steep / bent) / 2 if bent > 0 else None
