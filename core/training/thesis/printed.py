"""The figures printed in tables 4.1 and 4.3 of Bouremoum's thesis."""

from itertools import combinations
from typing import NamedTuple


class Figure(NamedTuple):
    """A value and its 95% interval."""

    value: float
    low: float
    high: float


DIRECT = "People, direct scaling"
PAIRS = "People, paired choices"
MEAN = "Mean"
ARDIZZONE_COUNT = "Ardizzone et al., fixed count"
ARDIZZONE_STRENGTH = "Ardizzone et al., fixed strength"
HONG = "Hong et al."
KEYPOINT_CURVES = "Keypoint curves"
SIMPLIFIED = "simplified"
COMPLETE = "complete"
ESTIMATORS = (SIMPLIFIED, COMPLETE)

# RMSE in jnd on all the textures, and on the repeating ones.
ERRORS = {
    MEAN: (Figure(2.5, 2.3, 2.8), Figure(1.6, 1.3, 2.0)),
    ARDIZZONE_COUNT: (Figure(2.5, 2.2, 2.8), Figure(1.5, 1.1, 1.9)),
    ARDIZZONE_STRENGTH: (Figure(2.5, 2.2, 2.8), Figure(1.5, 1.1, 2.0)),
    HONG: (Figure(1.7, 1.4, 1.9), Figure(1.1, 0.8, 1.3)),
    KEYPOINT_CURVES: (Figure(2.3, 2.0, 2.6), Figure(1.3, 1.1, 1.6)),
    SIMPLIFIED: (Figure(1.4, 1.2, 1.6), Figure(1.0, 0.7, 1.3)),
    COMPLETE: (Figure(1.2, 1.0, 1.4), Figure(0.6, 0.3, 1.0)),
}

# The thesis does not say which of its two Ardizzone variants it correlated.
CORRELATED = (DIRECT, PAIRS, KEYPOINT_CURVES, COMPLETE, SIMPLIFIED, ARDIZZONE_STRENGTH, HONG)
_UPPER_TRIANGLE = (
    *(0.90, 0.44, 0.86, 0.82, 0.40, 0.71),
    *(0.44, 0.92, 0.86, 0.39, 0.77),
    *(0.44, 0.48, 0.72, 0.27),
    *(0.93, 0.37, 0.81),
    *(0.48, 0.78),
    0.32,
)
CORRELATIONS = dict(zip(combinations(CORRELATED, 2), _UPPER_TRIANGLE, strict=True))
