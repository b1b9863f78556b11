"""The range of an image's grey values."""

import math

import numpy as np

from texture_scale.types import Grey, Mask, Samples

# Faults such as hot pixels are rare. Whatever covers more of an image than this is part of it.
RARE = 0.002
_SAMPLE_SIDE = 100


def sample_of(values: Samples, valid: Mask | None = None) -> Samples:
    """Some ten thousand evenly spread pixels, one to a row. The odd step misses no mosaic."""
    step = max(1, math.isqrt(values.shape[0] * values.shape[1]) // _SAMPLE_SIDE) | 1
    spread = values[::step, ::step]
    if valid is None:
        return spread.reshape(-1, *values.shape[2:])
    return np.asarray(
        spread[valid[::step, ::step]] if valid[::step, ::step].any() else values[valid]
    )


def quantile(values: Samples, share: float) -> float:
    """One of `values`, without the overhead that `np.quantile` has on small arrays."""
    return float(np.sort(values, axis=None)[round(share * (values.size - 1))])


def trimmed_range(values: Samples, valid: Mask | None = None) -> tuple[float, float]:
    """The darkest and lightest values, leaving out rare ones. The two may be equal."""
    sample = np.sort(sample_of(values, valid), axis=None)
    tail = int(RARE * sample.size)
    return float(sample[tail]), float(sample[-1 - tail])


def grey_levels(values: Samples, valid: Mask | None = None) -> tuple[float, float]:
    """The trimmed range, or the whole range if rare values are all that there is to see."""
    low, high = trimmed_range(values, valid)
    if low < high:
        return low, high
    seen = values if valid is None else values[valid]
    return float(seen.min()), float(seen.max())


def unit_range(grey: Grey) -> Grey:
    """Stretch to -1..1, so that squares neither overflow nor vanish in single precision."""
    low, high = float(grey.min()), float(grey.max())
    centred = grey - np.float32((low + high) / 2)
    centred /= np.float32((high - low) / 2 or 1)
    return centred
