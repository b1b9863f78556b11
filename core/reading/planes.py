"""The planes of a stack: naming them, and choosing one."""

import math
import operator
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from itertools import product

from texture_scale.errors import InvalidPage, PageRequired
from texture_scale.reading.limits import check_plane_count

_PLANES_IN_A_MESSAGE = 6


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
        time_s: Seconds since the first time point, where the file says.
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


def plane_grid(
    axes: Sequence[tuple[str, int]],
    channel_names: Sequence[str] = (),
    series: str | None = None,
    first_page: int = 1,
) -> list[Plane]:
    """Name the planes along `axes`: a letter (C, Z, T or other) and a length, slowest first."""
    check_plane_count(first_page - 1 + math.prod(length for _, length in axes))
    planes = []
    for page, index in enumerate(product(*(range(length) for _, length in axes)), first_page):
        at = {axis: i + 1 for (axis, length), i in zip(axes, index, strict=True) if length > 1}
        channel = channel_names[0] or None if len(channel_names) == 1 else None
        if "C" in at:
            channel = "".join(channel_names[at["C"] - 1 : at["C"]]) or str(at["C"])
        parts = {"series": series, "channel": channel, "depth": at.get("Z"), "time": at.get("T")}
        if not any(parts.values()) or at.keys() - set("CZT"):
            parts["page"] = page
        label = ", ".join(f"{name} {value}" for name, value in parts.items() if value)
        planes.append(Plane(page, label, channel, at.get("Z"), at.get("T"), series))
    return planes


def numbered_planes(count: int = 1) -> list[Plane]:
    return plane_grid([("I", count)])


def plane_index(planes: Sequence[Plane], page: int | None) -> int:
    if page is None:
        if len(planes) > 1:
            raise PageRequired(_describe(planes), planes=[asdict(plane) for plane in planes])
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
