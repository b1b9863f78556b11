"""The magnification at which two images are compared.

Each image is described on its own, at a short ladder of magnifications. A pair then uses rungs
that both have, so its score cannot depend on any third image.
"""

import math
from dataclasses import dataclass
from typing import Literal, NamedTuple

from texture_scale.image.frame import resample
from texture_scale.image.picture import MIN_SIDE
from texture_scale.types import Grey

Basis = Literal["pixels", "view", "physical"]

_SHORTEST_PX = MIN_SIDE // 4
# Enlarging a little loses less than shrinking to the next rung.
_MOST_ENLARGED = 1.25
_SAME_PIXEL_SIZE = 0.01


class Framing(NamedTuple):
    """A working pixel is 2^level of the image's `pixels`, or 2^level µm if `physical`.

    A `view` is the whole square at one fixed size.
    """

    basis: Basis
    level: int = 0


VIEW = Framing("view")

# Framings that must all match: the lowest of their scores counts.
Lineup = tuple[Framing, ...]


@dataclass(frozen=True)
class Ladder:
    """The magnifications at which one square can be described, within the descriptor's limits.

    A descriptor takes at most `longest_px` across. Beyond `overview_px` it sees only fine detail,
    which in a large photograph may be all noise, so a smaller copy has to match as well.
    """

    side_px: int
    pixel_size_um: float | None
    longest_px: int
    overview_px: int

    @property
    def own(self) -> Framing:
        """The sharpest framing that shows the whole square."""
        return self._within(self.longest_px)

    def framings(self) -> list[Framing]:
        """Every framing that a comparison with some other image could ask for."""
        levels = range(self._within(self.overview_px).level + 1)
        pixels = [Framing("pixels", level) for level in levels]
        return [*pixels, VIEW, *(Framing("physical", level) for level in self._physical_levels())]

    def lineups(self, other: "Ladder") -> list[Lineup]:
        """The ways to compare this square with `other`. The one that matches best counts."""
        smaller = self if self.side_px <= other.side_px else other
        pixels = tuple(sorted({smaller.own, smaller._within(self.overview_px)}))
        if self.pixel_size_um is None or other.pixel_size_um is None:
            # One may be a crop of the other, or a resized copy, and nothing says which.
            return [pixels] if self.side_px == other.side_px else [pixels, (VIEW,)]
        if math.isclose(self.pixel_size_um, other.pixel_size_um, rel_tol=_SAME_PIXEL_SIZE):
            return [pixels]
        levels = sorted({*self._physical_levels()} & {*other._physical_levels()})
        if not levels:
            return [(VIEW,)]
        # Unequal resizing spoils the finest detail, so only the overview is compared.
        smaller_um = min(self.side_px * self.pixel_size_um, other.side_px * other.pixel_size_um)
        level = next(level for level in levels if smaller_um / 2**level <= self.overview_px)
        return [(Framing("physical", level),)]

    def shared_framings(self, other: "Ladder") -> list[Framing]:
        return [framing for lineup in self.lineups(other) for framing in lineup]

    def frame(self, square: Grey, framing: Framing) -> Grey:
        """Resize `square` to the framing, keeping only its middle if that is still too large."""
        if framing == VIEW:
            return resample(square, MIN_SIDE, MIN_SIDE)
        shrink = 2.0**framing.level
        if framing.basis == "physical" and self.pixel_size_um:
            shrink /= self.pixel_size_um
        side = min(int(self.side_px / shrink), self.longest_px)
        span = round(side * shrink)
        start = (self.side_px - span) // 2
        return resample(square[start : start + span, start : start + span], side, side)

    def _within(self, side_px: int) -> Framing:
        return Framing("pixels", max(0, math.ceil(math.log2(self.side_px / side_px))))

    def _physical_levels(self) -> range:
        if self.pixel_size_um is None:
            return range(0)
        finest = math.log2(self.pixel_size_um / _MOST_ENLARGED)
        coarsest = math.log2(self.pixel_size_um * self.side_px / _SHORTEST_PX)
        return range(math.ceil(finest), math.floor(coarsest) + 1)
