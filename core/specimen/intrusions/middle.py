"""The values in the middle of a picture, against which anything else looks foreign."""

import numpy as np

from texture_scale.image.tones import sample_of
from texture_scale.types import Grey

# The middle starts this far in from each side.
MARGIN = 0.3


class Tones:
    """`sorted` is a sample of the middle, and `span` its range without the outer hundredths."""

    def __init__(self, grey: Grey) -> None:
        down, right = (int(MARGIN * side) for side in grey.shape)
        self.sorted = np.sort(sample_of(grey[down : -down or None, right : -right or None]))
        self.median = self.quantile(0.5)
        self.span = self.quantile(0.99) - self.quantile(0.01) or float(np.ptp(grey))

    def quantile(self, share: float) -> float:
        return float(self.sorted[round(share * (self.sorted.size - 1))])

    def share_near(self, levels: Grey | float, tolerances: Grey | float) -> Grey:
        """How much of the middle lies within each tolerance of each level."""
        below = np.searchsorted(self.sorted, levels - tolerances, "left")
        upto = np.searchsorted(self.sorted, levels + tolerances, "right")
        return np.asarray((upto - below) / self.sorted.size, np.float32)
