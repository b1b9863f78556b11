"""Votes for a size and a centre, from the cells of a grid that lie on elements."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np

from texture_scale.types import Floats, Mask


@dataclass(frozen=True)
class Votes:
    """Each field has one value a vote. Lengths are in the picture's own pixels."""

    x_px: Floats  # The centre of the vote's element.
    y_px: Floats
    size_px: Floats
    area_px: Floats  # The area of element that it measured.
    weight: Floats  # How many such areas it stands for: over 1 where the picture was sampled.
    chance: Floats  # That there is an element of about this size.
    centrality: Floats  # Up to 1 for the cell in the middle of an element, and 0 for the others.

    @classmethod
    def joined(cls, parts: list[Self]) -> Self:
        return cls(*map(np.concatenate, zip(*(vars(part).values() for part in parts), strict=True)))

    def where(self, kept: Mask) -> Self:
        return type(self)(*(values[kept] for values in vars(self).values()))

    @property
    def mass(self) -> Floats:
        """The area of element that each vote stands for."""
        return self.area_px * self.weight

    @property
    def count(self) -> float:
        """About how many elements were measured."""
        return float((self.area_px / self.size_px**2).sum()) * 4 / math.pi

    @property
    def effective_count(self) -> float:
        """How many equal elements would say as much as these, of which the large count for more."""
        element_px = np.average(self.weight * self.size_px**2, weights=self.mass) * math.pi / 4
        return float(self.mass.sum() / element_px)

    @property
    def median_px(self) -> float:
        return self.quantiles([0.5])[0]

    def quantiles(self, shares: list[float]) -> list[float]:
        """The sizes below which these shares of the elements' area lie."""
        order = np.argsort(self.size_px)
        mass = self.mass[order]
        below = (mass.cumsum() - mass / 2) / mass.sum()
        return [float(size) for size in np.interp(shares, below, self.size_px[order])]
