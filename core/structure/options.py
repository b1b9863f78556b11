"""The options of `analyse`, as people type them."""

import math
import re
from collections.abc import Sequence

from texture_scale.errors import InvalidNumber, InvalidOption
from texture_scale.units import parse_number, unit_um

DEFAULT_PRECISION = 0.05
_FINEST_PRECISION, _COARSEST_PRECISION = 0.001, 0.5

LengthRangeLike = str | Sequence[str | float | None]
# A length, and the micrometres in its unit. None is the unit of pixels.
_End = tuple[float, float | None]

_END = re.compile(r"(.*[0-9.])\s*(\D*)", re.DOTALL)
_BETWEEN_ENDS = re.compile(r"(?<![0-9][eE])[-–]|\bto\b|[:;]|\.\.")


def parse_precision(precision: str | float) -> float:
    """A relative error.

    >>> parse_precision("2%"), parse_precision(0.1)
    (0.02, 0.1)
    """
    text = str(precision).strip().removeprefix("±")
    try:
        share = parse_number(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
    except InvalidNumber:
        share = math.nan
    if not _FINEST_PRECISION <= share <= _COARSEST_PRECISION:
        raise InvalidOption(
            f"The precision cannot be {text[:40]!r}. Give a relative error from "
            f"{_FINEST_PRECISION:.1%} to {_COARSEST_PRECISION:.0%}, such as 5% or 0.05."
        )
    return share


def parse_length_range(length_range: LengthRangeLike) -> tuple[_End | None, _End | None]:
    """The two ends, either of which may be left open. A unit after the second serves both."""
    try:
        least, most = (_parse_end(end) for end in _ends(length_range))
    except (InvalidNumber, TypeError, ValueError):
        least = most = None
    if least and most:
        (low, low_unit), (high, high_unit) = least, most
        least = low, low_unit or high_unit
        if (low_unit and not high_unit) or low * (least[1] or 1) >= high * (high_unit or 1):
            least = most = None
    if least is None and most is None:
        raise InvalidOption(
            f"The length range cannot be {str(length_range)[:40]!r}. Give the least and the most, "
            "both in pixels or both with a unit: for example 8,40 or 5um,20um."
        )
    return least, most


def length_range_px(
    length_range: LengthRangeLike, pixel_size_um: float | None
) -> tuple[float | None, float | None]:
    """The range in an image's own pixels.

    >>> length_range_px("5-20 µm", 0.5), length_range_px((8, None), None)
    ((10.0, 40.0), (8.0, None))
    """

    def in_px(length: float, unit: float | None) -> float:
        if unit is None:
            return length
        if pixel_size_um is None:
            raise InvalidOption(
                "The length range has a unit, but the image has no pixel size. "
                "Give a pixel size, or the range in pixels."
            )
        return length * unit / pixel_size_um

    least, most = (None if end is None else in_px(*end) for end in parse_length_range(length_range))
    return least, most


def _ends(length_range: LengthRangeLike) -> list[str]:
    if not isinstance(length_range, str):
        return ["" if end is None else str(end) for end in length_range]
    # With another mark between the ends, a comma is free to be a decimal one.
    ends = _BETWEEN_ENDS.split(length_range)
    return ends if len(ends) > 1 else length_range.split(",")


def _parse_end(text: str) -> _End | None:
    if not text.strip():
        return None
    if not (parts := _END.fullmatch(text.strip())):
        raise ValueError(text)
    length, unit = parse_number(parts[1]), unit_um(parts[2])
    if length < 0 or (unit is None and parts[2].lower() not in ("", "px", "pixels")):
        raise ValueError(text)
    return length, unit
