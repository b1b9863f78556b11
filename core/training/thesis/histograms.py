"""The thesis's two other texture curves, which compare BIF histograms of square windows."""

from collections.abc import Sequence

import numpy as np
import scipy.special
from numpy.typing import NDArray
from scipy.spatial.distance import cdist, pdist

from texture_scale.thv import GAMMAS, SIGMAS
from texture_scale.thv.bif import CLASS_NAMES, bif_labels
from texture_scale.training.thesis.counting import Integers, window_counts
from texture_scale.types import Floats, Grey

SIDES = np.round(2 ** np.arange(1, 8.1, 0.5)).astype(int)

_CLASSES = len(CLASS_NAMES)
_DISTANCE_WINDOWS = 200  # which make up to 19,900 pairs
_DROP = 0.6
_COLUMN_SIGMAS, _COLUMN_GAMMA = (0.5, 1, 2), 0.02
_TRIAL_WINDOWS = 128  # drawn once for each texture and side, and shared by its trials
_TRIALS = 10_000  # for each texture and side
_CHANCE = 1 / 3


def distance_curves(frame: Grey) -> Floats:
    """The mean distance between histograms of windows apart: shape (25 label maps, SIDES)."""
    corners = _corners(frame, _DISTANCE_WINDOWS)
    apart = [
        pdist(of_side, "chebyshev") >= side for of_side, side in zip(corners, SIDES, strict=True)
    ]
    sides = SIDES[:, None]
    curves = []
    for labels in (bif_labels(frame, sigma, gamma) for sigma in SIGMAS for gamma in GAMMAS):
        counts = [
            window_counts(labels == label, corners[..., 0], corners[..., 1], sides)
            for label in range(_CLASSES)
        ]
        histograms = np.stack(counts / sides**2, axis=-1)
        curves.append([pdist(h)[pairs].mean() for h, pairs in zip(histograms, apart, strict=True)])
    return np.array(curves)


def distance_drop(curves: Floats) -> float:
    """log2 of the side at which the mean of `distance_curves` first falls to 60% of its start."""
    falling = np.minimum.accumulate(curves.mean(axis=0))
    return float(np.interp(-_DROP * falling[0], -falling, np.log2(SIDES)))


def odd_one_out_rates(frames: Sequence[Grey]) -> Floats:
    """How often two windows of texture A are the nearest pair, beside a third from texture B.

    Shape (A, B, SIDES), with NaN where A is B. The frames must share a shape.
    """
    rng = np.random.default_rng(0)
    count = len(frames)
    columns = [_columns(frame) for frame in frames]
    rates = np.empty((count, count, len(SIDES)))
    trials = (count, -(-_TRIALS // (count - 1)))
    others = np.arange(count)[:, None] * _TRIAL_WINDOWS
    for index, corners in enumerate(_corners(frames[0], _TRIAL_WINDOWS)):
        pairs = np.argwhere(cdist(corners, corners, "chebyshev") >= SIDES[index])
        histograms = np.concatenate([_histograms(of, corners, SIDES[index]) for of in columns])
        norms = np.square(histograms).sum(axis=1)
        for texture, start in enumerate(others[:, 0]):
            own = slice(start, start + _TRIAL_WINDOWS)
            squared = norms[own, None] + norms - 2 * histograms[own] @ histograms.T
            first, second = np.moveaxis(rng.choice(pairs, trials), -1, 0)
            odd = others + rng.integers(_TRIAL_WINDOWS, size=trials)
            distances = np.array(
                [squared[first, start + second], squared[first, odd], squared[second, odd]]
            )
            # Small windows often tie, and then the choice is a guess.
            nearest = distances == distances.min(axis=0)
            rates[texture, :, index] = (nearest[0] / nearest.sum(axis=0)).mean(axis=1)
    rates[np.diag_indices(count)] = np.nan
    return rates


def odd_one_out_midpoints(curves: Floats) -> Floats:
    """log2 of the side halfway up the error function that best fits each curve (n, SIDES)."""
    midpoints, widths = (grid.reshape(-1, 1) for grid in np.mgrid[0:9:0.05, 0.25:4:0.25])
    shapes = _CHANCE + (1 - _CHANCE) * scipy.special.ndtr((np.log2(SIDES) - midpoints) / widths)
    return np.asarray(midpoints[cdist(curves, shapes).argmin(axis=1), 0])


def _corners(frame: Grey, count: int) -> Integers:
    """Top left corners of random windows: shape (SIDES, count, 2)."""
    room = np.subtract(frame.shape, SIDES[:, None, None]) + 1
    return np.random.default_rng(0).integers(room, size=(len(SIDES), count, 2))


def _columns(frame: Grey) -> NDArray[np.uint16]:
    """Each pixel's labels at three scales, as one of 343 classes."""
    labels = tuple(bif_labels(frame, sigma, _COLUMN_GAMMA) for sigma in _COLUMN_SIGMAS)
    return np.asarray(np.ravel_multi_index(labels, (_CLASSES,) * len(labels)), np.uint16)


def _histograms(columns: NDArray[np.uint16], corners: Integers, side: int) -> NDArray[np.float32]:
    """Whole counts, so that small windows at equal distances tie exactly."""
    windows = (columns[y : y + side, x : x + side].ravel() for y, x in corners)
    bins = _CLASSES ** len(_COLUMN_SIGMAS)
    return np.array([np.bincount(window, minlength=bins) for window in windows], np.float32)
