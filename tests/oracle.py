"""The method done literally, in float64, as the yardstick of the fast code."""

import numpy as np
from scipy import ndimage

from texture_scale.thv import GAMMAS, SIGMAS, WINDOWS
from texture_scale.thv.bif import TOLERANCE


def literal_labels(array, sigma, gamma):
    grey = np.asarray(array, np.float64)
    grey = grey - min(grey.min(), 0)
    reach = max(int(5 * sigma), 2)
    x = np.arange(-reach, reach + 1) / sigma
    bell = np.exp(-(x**2) / 2)
    bell /= bell.sum()
    taps = [bell, x * bell, (x**2 - x**2 @ bell) * bell]
    c, cx, cy, cxx, cxy, cyy = (
        ndimage.correlate1d(ndimage.correlate1d(grey, taps[down], 0), taps[across], 1)
        for down, across in [(0, 0), (0, 1), (1, 0), (0, 2), (1, 1), (2, 0)]
    )
    laplacian, saddle = cxx + cyy, np.hypot(cxx - cyy, 2 * cxy)
    scores = [
        np.maximum(gamma * c, TOLERANCE * (grey.std() + np.abs(c - grey.mean()))),
        2 * np.hypot(cx, cy),
        laplacian,
        -laplacian,
        (saddle + laplacian) / np.sqrt(2),
        (saddle - laplacian) / np.sqrt(2),
        saddle,
    ]
    return np.argmax(scores, axis=0).astype(np.uint8)


def literal_ratios(labels, windows=WINDOWS, blur=ndimage.gaussian_filter):
    """Blur every indicator layer with every window, and add up the variances."""
    layers = [(labels == label).astype(np.float64) for label in np.unique(labels)]
    if len(layers) == 1:
        return 1 / (4 * np.pi * np.square(windows))
    blurred = [sum(blur(layer, window).var() for layer in layers) for window in windows]
    return np.array(blurred) / sum(layer.var() for layer in layers)


def literal_curves(array, windows=WINDOWS):
    maps = [[literal_labels(array, sigma, gamma) for gamma in GAMMAS] for sigma in SIGMAS]
    return np.log([[literal_ratios(labels, windows) for labels in row] for row in maps])
