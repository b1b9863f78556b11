"""Trials of the map against the estimate, for the tests and the benchmark."""

import numpy as np

import texture_scale as ts


def halves_minus_alone(left, right, model=None):
    """The map's median in each half of a mosaic, less the estimate of that texture alone."""
    middle = left.shape[1] // 2
    mosaic = np.hstack([left[:, :middle], right[:, middle:]])
    halves = np.hsplit(ts.scale_map(mosaic, model=model, specimen="all").jnd, 2)
    mapped = [np.nanmedian(half) if np.isfinite(half).any() else np.nan for half in halves]
    alone = [ts.estimate(image, model=model).jnd for image in (left, right)]
    return np.subtract(mapped, alone), (mapped[0] - mapped[1]) * (alone[0] - alone[1]) > 0


def distant_pairs(jnd, count):
    """Random pairs of rows that were rated at least 3 jnd apart."""
    pairs = np.argwhere(np.abs(jnd[:, None] - jnd) >= 3)
    return np.random.default_rng(0).permutation(pairs)[:count]
