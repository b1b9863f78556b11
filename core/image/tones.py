"""The range of an image's grey values."""

import math

import numpy as np

from texture_scale.types import Grey


def grey_levels(grey: Grey) -> tuple[float, float]:
    """The darkest and lightest values, leaving out rare ones unless there is nothing else."""
    stride = max(1, math.isqrt(grey.size) // 100) | 1
    sample = np.sort(grey[::stride, ::stride], axis=None)
    tail = sample.size // 500
    low, high = float(sample[tail]), float(sample[-1 - tail])
    return (low, high) if low < high else (float(grey.min()), float(grey.max()))


def unit_range(grey: Grey) -> Grey:
    """Stretch to -1..1, so that squares neither overflow nor vanish in single precision."""
    low, high = float(grey.min()), float(grey.max())
    return (grey - np.float32((low + high) / 2)) / np.float32((high - low) / 2 or 1)
