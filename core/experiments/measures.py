"""What is worth summarising in each command's rows, and how its values are written."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from texture_scale.experiments.rows import LARGEST, SMALLEST, number
from texture_scale.units import figures_text, length_text

Row = Mapping[str, Any]


@dataclass(frozen=True)
class Measure:
    """A length has two columns, `name_px` and `name_um`. Any other measure's column is `name`.

    Most measures vary by factors, so they are averaged and compared as logarithms. One that is
    `of_the_view` changes with the field of view, even where the specimen does not.
    """

    name: str
    title: str
    definition: str
    is_length: bool = True
    geometric: bool = True
    of_the_view: bool = False
    follows_focus: bool = False

    @property
    def columns(self) -> list[str]:
        return [f"{self.name}_px", f"{self.name}_um"] if self.is_length else [self.name]


@dataclass(frozen=True)
class Quantity:
    """A measure in one unit: `um`, `px`, or none."""

    measure: Measure
    unit: str = ""

    @classmethod
    def fitting(cls, measure: Measure, rows: Sequence[Row]) -> "Quantity":
        """In micrometres, unless that would lose some of `rows`."""
        if not measure.is_length:
            return cls(measure)
        px, um = cls(measure, "px"), cls(measure, "um")
        lost = any(um.of(row) is None for row in rows if px.of(row) is not None)
        return px if lost else um

    def of(self, row: Row) -> float | None:
        column = f"{self.measure.name}_{self.unit}" if self.unit else self.measure.name
        return number(row, column, SMALLEST if self.measure.geometric else -LARGEST)

    def additive(self, value: float) -> float:
        """On the scale where values are averaged."""
        return math.log(value) if self.measure.geometric else value

    def natural(self, additive: float) -> float:
        return math.exp(additive) if self.measure.geometric else additive

    def text(self, *values: float) -> str:
        """A value, or the ends of a range."""
        if self.unit:
            return length_text(values, self.unit, " to ")
        if self.measure.geometric:
            return figures_text(values, " to ")
        return " to ".join(f"{value:.2f}" for value in values)


def _threads(which: int, way: str) -> Measure:
    definition = f"the count of the threads that run {way}, from their spacing"
    return Measure(f"threads_per_cm_{which}", f"Threads per cm {way}", definition, is_length=False)


def _scale(name: str, title: str, definition: str) -> Measure:
    definition += ", in just-noticeable differences (jnd)"
    return Measure(name, title, definition, False, False, of_the_view=True, follows_focus=True)


_WINDOW = Measure(
    "window",
    "Window",
    "the side of the smallest square that people would judge to look like the whole view",
    of_the_view=True,
    follows_focus=True,
)
_FEATURE_LENGTH = Measure(
    "feature_length", "Feature length", "the dominant period of the image", follows_focus=True
)
BLUR = Measure("blur", "Blur", "the width of the sharpest edges")

# The first that a command's rows have leads its summary.
MEASURES = {
    "estimate": (_WINDOW, _scale("jnd", "Scale (jnd)", "the perceived scale"), _FEATURE_LENGTH),
    "analyse": (
        Measure(
            "element_size",
            "Element size",
            "the area-weighted median diameter of the cells, grains or particles, estimated "
            "without segmentation by a network trained on generated images",
        ),
        Measure("phase_fraction", "Phase fraction", "the brighter phase's share", is_length=False),
        _threads(1, "up and down"),
        _threads(2, "across"),
        _FEATURE_LENGTH,
        Measure("repeat_1", "Repeat", "the shortest shift that brings the pattern onto itself"),
        Measure(
            "elongation",
            "Elongation",
            "the structure's length along its direction over its length across it",
            is_length=False,
            follows_focus=True,
        ),
        _WINDOW,
    ),
    "map": (_WINDOW, _scale("median_jnd", "Median scale (jnd)", "the median of the scale map")),
}


def measures_of(row: Row) -> tuple[Measure, ...]:
    """Those of the command that gave this good row."""
    if number(row, "median_jnd") is not None:
        return MEASURES["map"]
    return MEASURES["analyse" if number(row, "jnd") is None else "estimate"]
