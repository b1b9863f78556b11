"""Lengths that follow magnification: the feature length, and each level of structure."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from texture_scale.lengths.spectrum import Bands, scale_spectrum
from texture_scale.result import Caution
from texture_scale.types import Grey

FINEST_PX = 4.0
FEWEST_ELEMENTS = 4

# A level needs this share of the strongest one's energy.
_WEAKEST_LEVEL = 0.06
# Closer peaks are one shape and its harmonics.
_CLOSEST_RATIO = 3.1
# Makes the length of a sine wave its period: a band answers coarser waves more than finer ones.
_CALIBRATION = 1.04


@dataclass(frozen=True)
class FeatureLength:
    length_px: float
    warnings: list[Caution]


def feature_length(grey: Grey) -> FeatureLength:
    """The typical period of the dominant light and dark in a 2-D array, in its own pixels."""
    return dominant_length(scale_spectrum(grey), min(grey.shape))


def dominant_length(bands: Bands, side_px: int) -> FeatureLength:
    """The feature length of a spectrum, with a caution if the image cannot support it."""
    length = _CALIBRATION * _centre(bands, slice(None), power=5)
    warnings = []
    if length < FINEST_PX:
        message = (
            f"The structure is finer than {FINEST_PX:g} pixels, or is only noise, so its length "
            "cannot be measured. Use a higher magnification or resolution."
        )
        warnings.append(Caution("structure_too_fine", message))
    if length > side_px / FEWEST_ELEMENTS:
        message = (
            f"Fewer than {FEWEST_ELEMENTS} elements fit across the image, so the structure may "
            "be larger than measured. Use a wider view."
        )
        warnings.append(Caution("structure_too_large", message))
    if np.interp(length, bands.lengths_px, bands.energy) < 0.6 * bands.energy.max():
        message = (
            "The image has fine and coarse structure of similar strength, and the feature length "
            "lies between them. Use the levels that analysing its structure gives."
        )
        warnings.append(Caution("between_levels", message))
    return FeatureLength(length, warnings)


def find_levels(sharp: Bands) -> list[tuple[float, float]]:
    """Length and share of energy for each distinct peak of a sharpened spectrum, fine to coarse."""
    energy, padded = sharp.energy, np.pad(sharp.energy, 1)
    summits = np.flatnonzero((energy > padded[:-2]) & (energy >= padded[2:]))
    place = {i: _centre(sharp, slice(max(0, i - 1), i + 2), power=3) for i in summits}
    strongest, *others = sorted(summits, key=lambda i: -energy[i])
    peaks = [strongest]
    for summit in others:
        distinct = all(
            abs(np.log(place[summit] / place[p])) > np.log(_CLOSEST_RATIO) for p in peaks
        )
        strong = energy[summit] > max(_WEAKEST_LEVEL * energy.max(), sharp.noise[summit] / 2)
        if distinct and strong and 3 <= place[summit] <= sharp.lengths_px[-1] / 2.5:
            peaks.append(summit)
    valleys = [a + int(energy[a:b].argmin()) for a, b in pairwise(sorted(peaks))]
    return [
        (_centre(sharp, slice(a, b), power=3), float(energy[a:b].sum() / energy.sum()))
        for a, b in pairwise([0, *valleys, len(energy)])
    ]


def _centre(bands: Bands, span: slice, power: int) -> float:
    """A soft maximum: a high power picks the peak, yet moves smoothly between rival ones."""
    weights = (bands.energy[span] / bands.energy[span].max()) ** power
    return float(np.exp(np.average(np.log(bands.lengths_px[span]), weights=weights)))
