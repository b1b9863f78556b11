"""An axis of a figure: where a value lies on it, and round values to mark."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

_MOST_TICKS = 6
# Beyond this ratio of its ends, an axis of lengths is logarithmic.
_WIDEST_LINEAR = 6


@dataclass(frozen=True)
class Axis:
    """`low` is drawn at `start` and `high` at `end`."""

    low: float
    high: float
    start: float
    end: float
    logarithmic: bool = False

    @classmethod
    def round_about(
        cls, values: Sequence[float], start: float, end: float, geometric: bool
    ) -> "Axis":
        """With a margin, which is never so thin that noise looks like an effect."""
        low, high = min(values), max(values)
        if not geometric:
            margin = max(0.1 * (high - low), 0.25, 1e-3 * abs(high))
            return cls(low - margin, high + margin, start, end)
        factor = max((high / low) ** 0.08, 1.02)
        return cls(low / factor, high * factor, start, end, high > _WIDEST_LINEAR * low)

    def at(self, value: float) -> float:
        """A value beyond an end is drawn at that end."""
        scale = math.log if self.logarithmic else float
        low, high = scale(self.low), scale(self.high)
        share = (scale(min(max(value, self.low), self.high)) - low) / (high - low)
        return round(self.start + share * (self.end - self.start), 1)

    def ticks(self, whole: bool = False) -> list[tuple[float, str]]:
        """Places, with their labels."""
        if self.logarithmic:
            first, last = math.floor(math.log10(self.low)), math.ceil(math.log10(self.high))
            decades = range(first, last + 1, math.ceil((last - first) / _MOST_TICKS))
            multiples = (1, 2, 5) if self.high < 200 * self.low else (1,)
            values = [multiple * 10.0**decade for decade in decades for multiple in multiples]
            return [(self.at(v), f"{v:,g}") for v in values if self.low <= v <= self.high]
        least = max((self.high - self.low) / _MOST_TICKS, whole)
        decade = 10.0 ** math.floor(math.log10(least))
        step = next(decade * multiple for multiple in (1, 2, 5, 10) if decade * multiple >= least)
        decimals = max(0, -math.floor(math.log10(step) + 1e-9))
        counts = range(math.ceil(self.low / step), math.floor(self.high / step) + 1)
        return [(self.at(step * n), f"{step * n:,.{decimals}f}".replace("-", "−")) for n in counts]
