"""The planes of a stack: naming them, and choosing one."""

import math
import operator
from collections.abc import Container, Sequence
from dataclasses import asdict, dataclass
from itertools import product

from texture_scale.errors import InvalidPage, PageRequired

_PLANES_IN_A_MESSAGE = 6
_LONGEST_NAME = 80
# Axes along which each step is another field of view, by tifffile's letters.
_FIELDS = {"P": "position", "R": "region", "M": "tile"}


@dataclass(frozen=True)
class Plane:
    """One 2-D image in a file.

    Attributes:
        page: Its place in the file, counted from 1.
        label: Its series, channel, depth and time in words.
        channel: The channel's name or number, where there are several.
        z: Its place in a stack of depths, counted from 1.
        t: Its place in a time series, counted from 1.
        series: The field of view, where a file holds several.
        time_s: Seconds from the start of the recording, where the file says.
        depth_um: Micrometres from the first depth, where the file says.
    """

    page: int
    label: str
    channel: str | None = None
    z: int | None = None
    t: int | None = None
    series: str | None = None
    time_s: float | None = None
    depth_um: float | None = None


@dataclass(frozen=True)
class Layout:
    """How the planes of one series are arranged.

    Attributes:
        axes: A letter (C, Z, T or other) and a length for each, slowest first.
        channels: Their names.
        times_s: When each time point was taken. Without them, `time_step_s` serves.
        absent: Indices of planes that the metadata lists and the file does not hold.
    """

    axes: Sequence[tuple[str, int]] = ()
    channels: Sequence[str] = ()
    times_s: Sequence[float] = ()
    time_step_s: float = math.nan
    depth_step_um: float = math.nan
    absent: Container[int] = ()

    @property
    def count(self) -> int:
        return math.prod(max(length, 1) for _, length in self.axes)


def plane_grid(layout: Layout, series: str | None = None, first_page: int = 1) -> dict[int, Plane]:
    """Name each plane that is present, by its index in the layout."""
    names = _distinct([name[:_LONGEST_NAME].strip() for name in layout.channels])
    planes: dict[int, Plane] = {}
    for index, place in enumerate(product(*(range(length) for _, length in layout.axes))):
        if index in layout.absent:
            continue
        page = first_page + len(planes)
        at = {axis: i + 1 for (axis, size), i in zip(layout.axes, place, strict=True) if size > 1}
        channel = names[0] or None if len(names) == 1 else None
        if "C" in at:
            channel = "".join(names[at["C"] - 1 : at["C"]]) or str(at["C"])
        fields = [f"{word} {at[axis]}" for axis, word in _FIELDS.items() if axis in at]
        field = " ".join(filter(None, [series and series[-_LONGEST_NAME:], *fields])) or None
        z, t = at.get("Z"), at.get("T")
        parts = {"series": field, "channel": channel, "depth": z, "time": t}
        if not any(parts.values()) or at.keys() - {*"CZT", *_FIELDS}:
            parts["page"] = page
        label = ", ".join(f"{name} {value}" for name, value in parts.items() if value)
        time_s = _position(t, layout.time_step_s, layout.times_s)
        depth_um = _position(z, layout.depth_step_um)
        planes[index] = Plane(page, label, channel, z, t, field, time_s, depth_um)
    return planes


def _distinct(names: list[str]) -> list[str]:
    """Channels that share a name would be averaged together, so they are numbered."""
    clash = len(set(filter(None, names))) < len(list(filter(None, names)))
    return [f"{i} {name}".strip() if clash else name for i, name in enumerate(names, 1)]


def _position(number: int | None, step: float, stated: Sequence[float] = ()) -> float | None:
    if number is None:
        return None
    # Writers put zeros where they know nothing.
    known = number <= len(stated) and stated[-1] > stated[0]
    value = stated[number - 1] if known else (number - 1) * abs(step or math.nan)
    return float(f"{value:.9g}") if math.isfinite(value) else None


def plane_index(planes: Sequence[Plane], page: int | None, advice: str = "") -> int:
    if page is None:
        if len(planes) > 1:
            message = f"{_describe(planes)} {advice}".strip()
            raise PageRequired(message, planes=[asdict(plane) for plane in planes])
        return 0
    try:
        index = operator.index(page) - 1
    except TypeError:
        index = -1
    if not 0 <= index < len(planes):
        choice = f"a page from 1 to {len(planes)}" if len(planes) > 1 else "page 1, its only one"
        raise InvalidPage(f"The image has no page {page!r}. Choose {choice}.", pages=len(planes))
    return index


def _describe(planes: Sequence[Plane]) -> str:
    fields = {"series": "series", "channel": "channels", "z": "depths", "t": "times"}
    counts = {noun: len({getattr(p, field) for p in planes}) for field, noun in fields.items()}
    extent = ", ".join(f"{count} {noun}" for noun, count in counts.items() if count > 1)
    choose = f"Choose a page from 1 to {len(planes)}"
    if not extent:
        return f"The image has {len(planes)} planes. {choose}."
    listed = "; ".join(f"{p.page} is {p.label}" for p in planes[:_PLANES_IN_A_MESSAGE])
    more = "; and so on" if len(planes) > _PLANES_IN_A_MESSAGE else ""
    return f"The image has {len(planes)} planes ({extent}). {choose}: {listed}{more}."
