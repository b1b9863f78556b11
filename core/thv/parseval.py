"""Variances after a blur, by Parseval's theorem: a power spectrum times the squared gain."""

from functools import lru_cache
from typing import Any

import numpy as np
import scipy.fft
from numpy.typing import NDArray

from texture_scale.thv.bif import Labels
from texture_scale.types import Floats

# Standard deviations of Gaussian blurs, in pixels.
Blurs = tuple[float, ...]


def frequencies(size: int) -> Floats:
    """Radians per pixel of each term of the DCT-II, whose borders reflect."""
    return np.pi * np.arange(size) / size


def squared_gains(frequency: Floats, blurs: Blurs) -> Floats:
    """The power that each sampled Gaussian blur passes: shape (blurs, frequencies)."""
    aliases = np.append(0, frequency) + 2 * np.pi * np.arange(-2, 3)[:, None]
    # The limit keeps products clear of subnormal numbers, which are slow.
    gains = np.exp(-np.minimum(np.multiply.outer(blurs, aliases) ** 2 / 2, 20)).sum(axis=1)
    return np.asarray((gains[:, 1:] / gains[:, :1]) ** 2)


def blurred_variances(power: NDArray[Any], shape: tuple[int, ...], blurs: Blurs) -> Floats:
    """From the first terms (..., rows, columns) of spectra of that `shape`, to (..., blurs)."""
    down, across = (_gains_of_terms(size, blurs) for size in shape)
    rows, columns = power.shape[-2:]
    summed_down = down[:, :rows].astype(power.dtype) @ power
    return np.asarray((summed_down * across[:, :columns]).sum(axis=-1))


@lru_cache(maxsize=8)
def _gains_of_terms(size: int, blurs: Blurs) -> Floats:
    return squared_gains(frequencies(size), blurs)


def exact_ratios(labels: Labels, blurs: Blurs) -> Floats:
    """The total variance that each blur leaves, over the unblurred one."""
    if labels.min() == labels.max():
        return one_class_ratios(blurs)
    power, last_layer, layer = np.zeros((3, *labels.shape), np.float32)
    for label in range(labels.min(), labels.max()):
        if (members := labels == label).any():
            layer[:] = members
            terms = scipy.fft.dctn(layer, norm="ortho", overwrite_x=True)
            last_layer -= terms  # the layers add up to a constant
            power += np.square(terms, out=terms)
    power += np.square(last_layer, out=last_layer)
    power[0, 0] = 0
    return blurred_variances(power, labels.shape, blurs) / float(power.sum())


def one_class_ratios(blurs: Blurs) -> Floats:
    """The ratios of a lone pixel on an endless plane, which stand for those of a one-class map.

    Its own are 0/0. A map becomes one class when its last odd pixel goes, so this is their limit.
    """
    return np.asarray(1 / (4 * np.pi * np.square(blurs)))
