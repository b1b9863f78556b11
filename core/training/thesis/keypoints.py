"""Keypoint curves, and the scale of Ardizzone et al. (2013)."""

import cv2
import numpy as np
from numpy.typing import NDArray
from skimage.feature import hessian_matrix_det

from texture_scale.thv import WINDOWS
from texture_scale.training.thesis.counting import window_counts
from texture_scale.types import Floats, Grey

CURVE_STRENGTHS = (0.0001, 0.001, 0.002, 0.005)
FIXED_STRENGTH = 0.0006
FIXED_COUNT = 1000

_BOXES = (9, 15, 21, 27, 39, 51, 75, 99)  # SURF's filter sizes over three octaves
_POSITIONS = 64  # of a sliding window, along each side
_MULTIPLES = 4  # on which each step is judged


def keypoint_strengths(frame: Grey) -> Floats:
    """The Hessian's determinant where it peaks in position and scale, and 0 elsewhere."""
    grey = frame.astype(np.float64) / 255
    blobness = np.array([hessian_matrix_det(grey, box / 3) for box in _BOXES])
    nearby = np.array([cv2.dilate(plane, np.ones((3, 3))) for plane in blobness])
    strengths = np.zeros(frame.shape)
    for scale in range(1, len(_BOXES) - 1):
        peaks = blobness[scale] * (blobness[scale] == nearby[scale - 1 : scale + 2].max(axis=0))
        # Filters that hang over the border see an edge that is not there.
        inside = (slice(_BOXES[scale + 1] // 2 + 2, -(_BOXES[scale + 1] // 2 + 2)),) * 2
        strengths[inside] = np.maximum(strengths, peaks)[inside]
    return strengths


def strongest(strengths: Floats, count: int) -> NDArray[np.bool_]:
    """A mask of the `count` strongest keypoints, or of them all if there are fewer."""
    return np.asarray(strengths > np.partition(strengths, -count - 1, axis=None)[-count - 1])


def keypoint_curves(strengths: Floats) -> Floats:
    """log2 of the mean number of keypoints in a window: shape (CURVE_STRENGTHS, WINDOWS)."""
    length = len(strengths)
    sides = np.array(WINDOWS)[:, None]
    curves = []
    for threshold in CURVE_STRENGTHS:
        centres = np.argwhere(strengths > threshold).T[:, None] + 0.5
        # Along each axis, the share of the window's positions in which it holds the keypoint.
        held = np.minimum(centres, length - sides) - np.maximum(centres - sides, 0)
        mean = (held / (length - sides)).prod(axis=0).sum(axis=1)
        # One more keypoint in the whole frame keeps the log finite.
        curves.append(np.log2(mean + (sides[:, 0] / length) ** 2))
    return np.array(curves)


def ardizzone_scale(keypoints: NDArray[np.bool_]) -> float:
    """The side in pixels of the window whose multiples most often hold their share of keypoints.

    `keypoints` is a square mask. With too few to tell, the answer is the largest side tried.
    """
    length, total = len(keypoints), int(keypoints.sum())
    expected = np.arange(1, total // 4 + 1)
    if len(expected) < _MULTIPLES:
        return length / 2
    exact_sides = length * np.sqrt(expected / total)
    sides, which = np.unique(np.round(exact_sides).astype(int), return_inverse=True)
    starts = np.linspace(0, length - sides, _POSITIONS, axis=1).astype(int)
    counts = window_counts(keypoints, starts[:, :, None], starts[:, None], sides[:, None, None])
    modes = np.array([np.bincount(of_side.ravel()).argmax() for of_side in counts])
    misfit = (modes[which] - expected) ** 2
    steps = range(1, len(expected) // _MULTIPLES + 1)
    errors = [misfit[step - 1 :: step][:_MULTIPLES].sum() for step in steps]
    return float(exact_sides[np.argmin(errors)])
