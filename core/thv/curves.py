"""Total histogram variance (THV): how much local label histograms differ, at each width of blur.

The thesis calls these Gaussian blurs "windows", and so do the public names here. Everywhere else,
a window is the answer: the square in which a texture looks consistent.
"""

from collections.abc import Iterable
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import ArrayLike

from texture_scale.thv import bif
from texture_scale.thv.bif import InvalidArray, InvalidParameter, Labels
from texture_scale.thv.parseval import Blurs, exact_ratios
from texture_scale.types import Floats

SIGMAS = (1.0, 2.0, 4.0, 8.0, 16.0)
GAMMAS = (0.0, 0.01, 0.02, 0.05, 0.1)
WINDOWS = tuple(2 ** (k / 4) for k in range(29))

# Exactly periodic artwork can lose all its variance, and a log needs something to hold.
FLOOR = 1e-10

# What the shortcut may cost, so that curves stay within the 1% that `thv_curves` promises.
_RELATIVE_ERROR, _ABSOLUTE_ERROR = 0.009, 5e-10
_SHORTCUT_MIN_SIDE = 32
# Chosen by eye, so that the label map of an ordinary photograph shows all seven classes.
_SHOWN_GAMMA = 0.05
_SHOWN_CONTRAST = 0.4
_SHOWN_MEAN_IN_DEVIATIONS = np.float32(3)


class Explanation(NamedTuple):
    """One label map, in the image's shape, and its natural-log curve at each of `windows`."""

    labels: Labels
    sigma: float
    windows: Blurs
    curve: Floats


def thv_curves(array: ArrayLike, windows: Iterable[float] = WINDOWS) -> Floats:
    """Log curves of a 2-D array of grey values as given: shape (SIGMAS, GAMMAS, windows).

    Each is `thv_curve(bif_labels(array, sigma, gamma), windows)`, to within 1% before the log.
    """
    from texture_scale.thv.kernels.labelling import label_codes, labels_at
    from texture_scale.thv.shortcut import approximate_ratios

    surface, blurs = bif.to_surface(array), _checked_blurs(windows)
    ratios = np.zeros((len(SIGMAS), len(GAMMAS), len(blurs)))
    for sigma, curves in zip(SIGMAS, ratios, strict=True):
        codes = label_codes(surface, sigma, GAMMAS)
        bounds: float | Floats = np.inf
        if min(codes.shape) >= _SHORTCUT_MIN_SIDE:
            curves[:], bounds = approximate_ratios(codes, blurs)
        # Fine, regular patterns can leave so little variance that the shortcut's error matters.
        doubtful = bounds > np.maximum(_RELATIVE_ERROR * curves, _ABSOLUTE_ERROR)
        exact: dict[bytes, Floats] = {}  # artwork often gives one map at several gammas
        for level in np.flatnonzero(doubtful.any(axis=1)).tolist():
            labels = labels_at(codes, level)
            if (key := labels.tobytes()) not in exact:
                exact[key] = exact_ratios(labels, blurs)
            curves[level] = exact[key]
    return _log(ratios)


def thv_curve(labels: ArrayLike, windows: Iterable[float] = WINDOWS) -> Floats:
    """One log curve, from a 2-D map of labels 0 to 255, with a value for each blur.

    `windows` are the standard deviations of Gaussians, in pixels. Each value is the natural log
    of the total variance of the blurred indicator layers over that of the unblurred ones.
    """
    plane = bif.checked_plane(labels)
    if plane.dtype.kind == "f" or plane.min() < 0 or plane.max() > 255:
        raise InvalidArray("Labels are integers from 0 to 255. For grey values, use thv_curves.")
    return _log(exact_ratios(plane.astype(np.uint8, copy=False), _checked_blurs(windows)))


def explain(frame: ArrayLike) -> Explanation:
    """A label map and its curve to show beside an estimate, whatever the frame's gain or offset."""
    surface = bif.to_surface(frame)
    # Flatness is judged as if the frame were a well-exposed photograph.
    exposed = surface._replace(mean=_SHOWN_MEAN_IN_DEVIATIONS * surface.deviation)
    sigma = _showing_sigma(surface)
    labels = bif.uncompiled_labels(exposed, sigma, _SHOWN_GAMMA)
    return Explanation(labels, sigma, WINDOWS, thv_curve(labels))


def _showing_sigma(surface: bif.Surface) -> float:
    """4 pixels, or less for a texture so fine that such a blur would wipe it out."""
    for sigma in (4, 2):
        blocks = [max(side // (2 * sigma), 1) for side in surface.values.shape[::-1]]
        blurred = cv2.resize(surface.values, blocks, interpolation=cv2.INTER_AREA)
        if blurred.std() >= _SHOWN_CONTRAST * surface.deviation:
            return float(sigma)
    return 1.0


def _checked_blurs(windows: Iterable[float]) -> Blurs:
    listed = list(windows) if np.iterable(windows) else []
    if not listed:
        raise InvalidParameter("windows must list at least one size: for example, windows=[4].")
    return tuple(bif.checked_number("Each of windows", blur, 0.5, 1_000_000) for blur in listed)


def _log(ratios: Floats) -> Floats:
    return np.asarray(np.log(np.maximum(ratios, FLOOR)))
