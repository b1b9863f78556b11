"""Variance ratios of one sigma's five label maps, with no transform at full size.

Low frequencies come from layers blurred onto a coarse grid. Small blurs also pass high ones,
which come from how often labels differ at short lags. Each ratio has a bound on its error.
"""

import math
from functools import lru_cache

import numpy as np
import scipy.fft

from texture_scale.thv.kernels.labelling import LEVELS, Codes
from texture_scale.thv.kernels.lags import disagreement
from texture_scale.thv.kernels.layers import code_shares, layer_power
from texture_scale.thv.parseval import (
    Blurs,
    blurred_variances,
    frequencies,
    one_class_ratios,
    squared_gains,
)
from texture_scale.types import Floats

_GRID_BLUR = 4.0  # the blur that the coarse grid samples
_SPACING = 10 / 3  # pixels between its samples, at most
_CUTOFF = 0.9  # radians per pixel up to which its spectrum is used
_REACH = 11  # the longest lag, in pixels
_ROUNDING = 2e-6  # error of the coarse layers, from float32 and the blur's finite reach

_STEPS = np.arange(_REACH + 1)
_LAGS = np.hypot(_STEPS[:, None], _STEPS) < _REACH + 0.5


def approximate_ratios(codes: Codes, blurs: Blurs) -> tuple[Floats, Floats]:
    """Blurred over unblurred total variance, and a bound on its error: both (LEVELS, blurs)."""
    shares = code_shares(codes)
    unblurred = _unblurred_variances(shares)
    rows, columns = (scipy.fft.next_fast_len(math.ceil(n / _SPACING), True) for n in codes.shape)
    if blurs == (_GRID_BLUR,):
        power = layer_power(codes, shares, _GRID_BLUR, (rows, columns), spectral=False)
        variances = power.mean(axis=(1, 2))[:, None]
    else:
        power = layer_power(codes, shares, _GRID_BLUR, (rows, columns), spectral=True)
        low = power.astype(np.float64, order="C")
        low *= _sharpening(codes.shape, (rows, columns))
        variances = blurred_variances(low, codes.shape, blurs)
        if min(blurs) < _GRID_BLUR:
            covariances = unblurred[:, None, None] - disagreement(codes, _LAGS)
            down, across = map(_cosines_of_terms, codes.shape)
            high = covariances - down[:rows].T @ low @ across[:columns]
            variances += high[:, _LAGS] @ _lag_weights(blurs)[0]

    varied = unblurred[:, None] > 0
    ratios = np.tile(one_class_ratios(blurs), (LEVELS, 1))
    np.divide(variances, unblurred[:, None], out=ratios, where=varied)
    return ratios, varied * _lag_weights(blurs)[1]


def _unblurred_variances(shares: Floats) -> Floats:
    deeper = np.cumsum(shares[:0:-1], axis=0)[::-1]
    flat = np.cumsum(shares[:-1].sum(axis=1))
    classes = np.column_stack([flat, deeper])
    # As a sum over pairs of classes, it is exactly zero for a single class.
    return np.asarray(2 * (classes[:, 1:] * np.cumsum(classes[:, :-1], axis=1)).sum(axis=1))


@lru_cache(maxsize=2)
def _sharpening(shape: tuple[int, int], grid: tuple[int, int]) -> Floats:
    """What turns the coarse spectrum into that of the unblurred layers, below the cutoff."""
    down, across = (frequencies(size)[:terms] for size, terms in zip(shape, grid, strict=True))
    radius = np.hypot(down[:, None], across)
    kept = (radius > 0) & (radius < _CUTOFF)
    return np.asarray(kept * np.exp((_GRID_BLUR * radius) ** 2) / radius.size)


def _cosines(frequency: Floats) -> Floats:
    return np.asarray(np.cos(frequency[:, None] * _STEPS))


@lru_cache(maxsize=2)
def _cosines_of_terms(size: int) -> Floats:
    return _cosines(frequencies(size))


@lru_cache(maxsize=8)
def _lag_weights(blurs: Blurs) -> tuple[Floats, Floats]:
    """Weights (lags, blurs) that imitate each blur's gain, and the worst error that remains.

    They need only be right where the coarse spectrum is missing or aliased, so few lags suffice.
    Whatever the image, a ratio's error is a mean of that misfit over its spectrum.
    """
    frequency = np.linspace(0, np.pi, 64)
    gains = squared_gains(frequency, blurs)
    misfit = np.einsum("by,bx->yxb", gains, gains).reshape(-1, len(blurs))

    sampling = 2 * np.pi / _SPACING
    alias = np.exp(_GRID_BLUR**2 * sampling * (np.minimum(frequency, _CUTOFF) - sampling / 2))
    radius = np.hypot(frequency[:, None], frequency)
    # The last samples inside the cutoff stand for frequencies just outside it.
    doubt = np.where(radius < _CUTOFF - frequency[1] / 2, alias[:, None] + alias, 1).reshape(-1, 1)

    weights = np.zeros((_LAGS.sum(), len(blurs)))
    bounds = 2 * np.abs(doubt * misfit).max(axis=0)
    if (small := np.less(blurs, _GRID_BLUR)).any():
        rounding = _ROUNDING * np.exp((_GRID_BLUR * np.minimum(radius, _CUTOFF)) ** 2 / 2)
        doubt += rounding.reshape(-1, 1)
        dy, dx = np.nonzero(_LAGS)
        basis = doubt * (_cosines(frequency)[:, None, dy] * _cosines(frequency)[:, dx]).reshape(
            -1, len(dy)
        )
        target = doubt * misfit[:, small]
        weights[:, small] = np.linalg.lstsq(basis, target)[0]
        bounds[small] = 2 * np.abs(basis @ weights[:, small] - target).max(axis=0)
    return weights, bounds
