"""What the network's outputs mean: a vote for a size and a centre from each cell of a grid."""

import math
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from texture_scale.elements.network import BINS_LOG2_PX
from texture_scale.types import Floats, Grey, Mask

# A cell's size is the mean of its likeliest bin and of those within this many bins of it.
_NEIGHBOURS = 2
_NEAR = np.float32(np.abs(np.subtract.outer(*[np.arange(len(BINS_LOG2_PX))] * 2)) <= _NEIGHBOURS)


class Reading(NamedTuple):
    """The network's opinion of each cell, in the pixels that it was shown."""

    chances: Grey  # (rows, columns, bins): of an element of each size.
    size_px: Grey
    chance: Grey  # Of an element of about that size.
    offset: Grey  # (rows, columns, 2): x and y to its centre, in radii.

    @classmethod
    def of(cls, outputs: Grey) -> Self:
        odds = np.exp(outputs[..., :-2].clip(-30, 30))
        chances = odds[..., 1:] / odds.sum(axis=-1, keepdims=True)
        near = chances * _NEAR[chances.argmax(axis=-1)]
        chance = near.sum(axis=-1)
        return cls(chances, np.exp2(near @ BINS_LOG2_PX / chance), chance, outputs[..., -2:])


@dataclass(frozen=True)
class Votes:
    """Cells that lie on elements, in the picture's own pixels. Each field has one value a vote."""

    x_px: Floats  # The centre of the vote's element.
    y_px: Floats
    size_px: Floats
    area_px: Floats  # The area of element that it measured.
    weight: Floats  # How many such areas it stands for: over 1 where the picture was sampled.
    chance: Floats
    off_centre: Floats  # In radii.

    @classmethod
    def joined(cls, parts: list[Self]) -> Self:
        return cls(*map(np.concatenate, zip(*(vars(part).values() for part in parts), strict=True)))

    def where(self, kept: Mask) -> Self:
        return type(self)(*(values[kept] for values in vars(self).values()))

    @property
    def mass(self) -> Floats:
        return self.area_px * self.weight

    @property
    def count(self) -> float:
        """About how many elements were measured."""
        return float((self.area_px / self.size_px**2).sum()) * 4 / math.pi

    def quantiles(self, shares: list[float]) -> list[float]:
        """The sizes below which these shares of the elements' area lie."""
        order = np.argsort(self.size_px)
        mass = self.mass[order]
        below = (mass.cumsum() - mass / 2) / mass.sum()
        return [float(size) for size in np.interp(shares, below, self.size_px[order])]
