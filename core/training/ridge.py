"""Ridge regression that chooses its own penalty."""

import numpy as np

from texture_scale.estimators.head import Head
from texture_scale.types import Floats

# Per feature, so that one grid suits one feature or thousands.
_PENALTIES = np.logspace(-3, 1.5, 19)


def spread(features: Floats) -> Floats:
    """Each column's standard deviation. A constant column gets 1, and so no weight."""
    deviation = features.std(axis=0)
    return np.where(deviation > 1e-9, deviation, 1.0)


def winsorised(features: Floats) -> Floats:
    """Each column clipped to its central 90%, which then becomes a head's range.

    A thesis curve collapses when a pattern's period happens to divide the frame. Clipping to
    the full range still leaves 2 jnd between dots of period 16 and 17.
    """
    low, high = np.quantile(features, [0.05, 0.95], axis=0)
    return np.asarray(np.clip(features, low, high))


def dual_weights(kernel: Floats, targets: Floats) -> Floats:
    """Kernel ridge with an intercept, and the penalty that has the least leave-one-out error."""
    kernel, targets = kernel - kernel.mean(axis=0), targets - targets.mean()
    values, vectors = np.linalg.eigh(kernel - kernel.mean(axis=1, keepdims=True))
    inverse = 1 / (values + _PENALTIES[:, None])
    duals = (inverse * (targets @ vectors)) @ vectors.T
    # The second term accounts for refitting the intercept without each point.
    diagonals = inverse @ (vectors**2).T - 1 / (len(targets) * _PENALTIES[:, None])
    return np.asarray(duals[np.argmin(((duals / diagonals) ** 2).sum(axis=1))])


def fit_ridge(features: Floats, jnd: Floats) -> Head:
    """Fit `jnd` (n,) to the standardised columns of `features` (n, d)."""
    centre, scale = features.mean(axis=0), spread(features) * np.sqrt(features.shape[1])
    scaled = (features - centre) / scale
    weights = dual_weights(scaled @ scaled.T, jnd) @ scaled / scale
    intercept = float(jnd.mean() - centre @ weights)
    return Head(features.min(axis=0), features.max(axis=0), weights, intercept)
