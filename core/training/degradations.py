"""Changes to a photograph that should leave its texture scale alone. Grey runs from 0 to 255."""

import numpy as np
from PIL import Image

from texture_scale.types import Grey


def noisy(grey: Grey, rng: np.random.Generator) -> Grey:
    """With white noise at a tenth of the image's standard deviation."""
    return np.asarray(grey + 0.1 * grey.std() * rng.standard_normal(grey.shape, np.float32))


def with_gamma(grey: Grey, gamma: float) -> Grey:
    return np.asarray(255 * (np.maximum(grey, 0) / 255) ** gamma)


def unevenly_lit(grey: Grey, rng: np.random.Generator) -> Grey:
    """Multiplied by a ramp of ±20% towards one side."""
    ramp = np.linspace(0.8, 1.2, len(grey), dtype=np.float32)[None]
    return np.asarray(grey * np.rot90(ramp, int(rng.integers(4))))


def resized(grey: Grey, side: int, kernel: Image.Resampling) -> Grey:
    return np.asarray(Image.fromarray(grey).resize((side, side), kernel))
