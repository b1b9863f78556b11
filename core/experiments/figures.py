"""Figures for a paper, as SVG with editable text. Ink follows the page, and is black alone."""

import math
import re
import textwrap
from collections.abc import Iterable, Sequence
from itertools import cycle
from statistics import median
from typing import TypeVar
from urllib.parse import quote
from xml.etree.ElementTree import Element, SubElement, tostring

from texture_scale.experiments.averaging import Course
from texture_scale.experiments.axes import Axis
from texture_scale.experiments.design import Design
from texture_scale.experiments.findings import Finding
from texture_scale.experiments.prose import p_text, percent
from texture_scale.units import display_unit

T = TypeVar("T")

# Okabe and Ito's colours, which stay distinct to the colour-blind, after a grey.
_COLOURS = ("#808080", "#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9")
_DASHES = ("none", "7 3", "2 3")
# In CSS pixels. Two groups fill one column of a journal, 85 mm.
_LEFT, _TOP, _BOTTOM, _MARGIN, _LINE = 62, 38, 238, 14, 15
_LEAST_PLOT_WIDTH, _GROUP_WIDTH, _COURSE_WIDTH = 244, 88, 320
_LETTER_WIDTH = 7
_MOST_DOTS, _MOST_TRACES, _MOST_POINTS = 200, 30, 400
_GOLDEN_RATIO = (5**0.5 - 1) / 2


def figures_of(design: Design, finding: Finding) -> dict[str, str]:
    """By file name: a measure along time and depth, if there are stacks, and by group."""
    channel = finding.channel and f".{quote(finding.channel, safe=' ')}"
    stem = f"{finding.quantity.measure.name}{channel}"
    along = {f"{stem}.{c.axis}.svg": _course(design, finding, c) for c in finding.courses}
    return along | {f"{stem}.svg": _dots(design, finding)}


class _Figure:
    """A frame with a measure up its left side."""

    def __init__(self, finding: Finding, values: Sequence[float], plot_width: float) -> None:
        quantity = finding.quantity
        unit, self._unit = (
            display_unit(median(values)) if quantity.unit == "um" else (quantity.unit, 1.0)
        )
        scaled = [value / self._unit for value in values]
        self._axis = Axis.round_about(scaled, _BOTTOM, _TOP, quantity.measure.geometric)
        self.right = _LEFT + plot_width
        self._root = Element("svg", xmlns="http://www.w3.org/2000/svg", role="img")
        self._title = SubElement(self._root, "title")
        self.line([(_LEFT, _TOP), (_LEFT, _BOTTOM), (self.right, _BOTTOM)])
        for y, text in self._axis.ticks():
            self.line([(_LEFT - 4, y), (_LEFT, y)])
            self.text(_LEFT - 7, y + 4, text, "end")
        title = finding.title + (f" ({unit})" if unit else "")
        self.text(-(_TOP + _BOTTOM) / 2, 14, title, transform="rotate(-90)")

    def y(self, value: float) -> float:
        return self._axis.at(value / self._unit)

    def add(self, tag: str, **attributes: object) -> Element:
        named = {name.replace("_", "-"): str(value) for name, value in attributes.items()}
        return SubElement(self._root, tag, named)

    def line(self, points: Iterable[tuple[float, float]], **style: object) -> None:
        joined = " ".join(f"{x:g},{y:g}" for x, y in points)
        self.add("polyline", points=joined, **{"fill": "none", "stroke": "currentColor"} | style)

    def text(self, x: float, y: float, text: str, anchor: str = "middle", **style: object) -> None:
        self.add("text", x=f"{x:g}", y=f"{y:g}", text_anchor=anchor, **style).text = _legal(text)

    def svg(self, title: str, bottom: float) -> str:
        self._title.text = _legal(title)
        width, height = f"{self.right + _MARGIN:g}", f"{bottom + _MARGIN / 2:g}"
        self._root.attrib |= {
            "width": width,
            "height": height,
            "viewBox": f"0 0 {width} {height}",
            "fill": "currentColor",
            "font-family": "Arial, Helvetica, sans-serif",
            "font-size": "12",
        }
        return tostring(self._root, "unicode")


def _dots(design: Design, finding: Finding) -> str:
    """A dot for each sample, beside its group's mean and interval."""
    groups, styles = finding.groups, _styles(design)
    step = max(_GROUP_WIDTH, _LEAST_PLOT_WIDTH // len(groups))
    shown = [value for mean in groups for value in (*mean.values, *(mean.interval or ()))]
    figure, bottom = _Figure(finding, shown, step * len(groups)), _BOTTOM
    for index, mean in enumerate(groups):
        x, colour = _LEFT + (index + 0.5) * step, styles[mean.group]["stroke"]
        for count, value in enumerate(_thinned(mean.values, _MOST_DOTS)):
            across = round(x - 26 + 30 * ((0.5 + count * _GOLDEN_RATIO) % 1), 1)
            figure.add("circle", cx=across, cy=figure.y(value), r=3.5, fill=colour, opacity=0.75)
        bar, y = x + 20, figure.y(mean.mean)
        figure.line([(bar - 9, y), (bar + 9, y)], stroke_width=2.5)
        if mean.interval:
            ends = [(bar + dx, figure.y(end)) for end in mean.interval for dx in (0, -4, 4, 0)]
            figure.line(ends, stroke_width=1.25)
        if mean.ratio:
            figure.text(x, _TOP - 22, percent(mean.ratio.value), font_weight="bold")
            if mean.ratio.p is not None:
                figure.text(x, _TOP - 8, p_text(mean.ratio.p))
        name = textwrap.wrap(
            design.names[mean.group], step // _LETTER_WIDTH, max_lines=4, placeholder="…"
        )
        for count, text in enumerate([*name, f"n = {len(mean.values)}"], 1):
            figure.text(x, _BOTTOM + 3 + count * _LINE, text)
        bottom = max(bottom, _BOTTOM + 3 + (len(name) + 1) * _LINE)
    return figure.svg(f"{finding.title} by group", bottom)


def _course(design: Design, finding: Finding, course: Course) -> str:
    """A faint line for each sample, and a bold one with its interval for each group."""
    points = [point for traces in course.traces.values() for trace in traces for point in trace]
    ends = [end for means in course.means.values() for p in means for end in p.interval or ()]
    figure = _Figure(finding, [value for _, value in points] + ends, _COURSE_WIDTH)
    first, last = min(points)[0], max(points)[0]
    along = Axis(first, max(last, first + 1e-6 * max(abs(first), 1)), _LEFT + 8, figure.right - 8)
    for x, text in along.ticks(whole="(" not in course.title):
        figure.line([(x, _BOTTOM), (x, _BOTTOM + 4)])
        figure.text(x, _BOTTOM + 3 + _LINE, text)
    bottom = _BOTTOM + 6 + 2 * _LINE
    figure.text((_LEFT + figure.right) / 2, bottom, course.title)

    styles = _styles(design)

    def placed(trace: Sequence[tuple[float, float]]) -> list[tuple[float, float]]:
        return [(along.at(at), figure.y(value)) for at, value in _thinned(trace, _MOST_POINTS)]

    for group, means in course.means.items():
        style, traces = styles[group], course.traces[group]
        lows, highs = (
            placed([(p.position, p.interval[end]) for p in means if p.interval]) for end in (0, 1)
        )
        figure.line(lows + highs[::-1], fill=style["stroke"], stroke="none", opacity=0.18)
        for trace in _thinned(traces, _MOST_TRACES):
            figure.line(placed(trace), stroke_width=0.75, opacity=0.4, **style)
        figure.line(placed([(p.position, p.mean) for p in means]), stroke_width=2.25, **style)
        bottom += _LINE + 2
        figure.line([(_LEFT, bottom - 4), (_LEFT + 24, bottom - 4)], stroke_width=2.25, **style)
        figure.text(_LEFT + 30, bottom, f"{design.names[group]} (n = {len(traces)})", "start")
    return figure.svg(f"{finding.title} against {course.axis}", bottom)


def _styles(design: Design) -> dict[str, dict[str, str]]:
    """A group has the same colour in every figure, and the control is grey."""
    others = [name for name in design.names if name != design.control]
    styles = cycle({"stroke": c, "stroke_dasharray": d} for d in _DASHES for c in _COLOURS[1:])
    return {design.control or "": {"stroke": _COLOURS[0]}} | dict(zip(others, styles, strict=False))


def _thinned(items: Sequence[T], most: int) -> Sequence[T]:
    return items[:: math.ceil(len(items) / most) or 1]


def _legal(text: str) -> str:
    """XML has no way to write these characters, which a file's name can hold."""
    return re.sub("[\x00-\x1f\ud800-\udfff\ufffe\uffff]", "?", text)
