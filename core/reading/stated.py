"""Quantities as metadata states them. Whatever is absent or garbled is NaN."""

import math
import re
from contextlib import suppress

from texture_scale.units import unit_um

_SECONDS = {
    1e-9: "ns nanosecond",
    1e-6: "us µs μs microsecond",
    1e-3: "ms msec millisecond",
    1.0: "s sec second",
    60.0: "min minute",
    3600.0: "h hr hour",
    86_400.0: "d day",
}
_SECONDS_PER_UNIT = {name: size for size, names in _SECONDS.items() for name in names.split()}


def number(value: object) -> float:
    """Software in some countries writes a decimal comma, but none marks thousands."""
    with suppress(ValueError):
        return float(str(value).replace(",", "."))
    return math.nan


def length_um(value: object, unit: object) -> float:
    return number(value) * (unit_um(_unescaped(unit)) or math.nan)


def seconds(value: object, unit: object) -> float:
    name = _unescaped(unit).strip().lower()
    size = _SECONDS_PER_UNIT.get(name) or _SECONDS_PER_UNIT.get(name.removesuffix("s"), math.nan)
    return number(value) * size


def _unescaped(unit: object) -> str:
    # ImageJ escapes µ and Å as Java does.
    return re.sub(r"\\+u([0-9a-fA-F]{4})", lambda code: chr(int(code[1], 16)), str(unit))
