"""Everything in a picture that is not specimen, from the outside in."""

from dataclasses import dataclass

from texture_scale.image.box import Box
from texture_scale.image.views import reduced, reduction
from texture_scale.specimen.intrusions.intrusion import Intrusion
from texture_scale.specimen.intrusions.marks import find_marks, scale_bar_in
from texture_scale.specimen.intrusions.middle import Tones
from texture_scale.specimen.intrusions.rulers import find_rulers
from texture_scale.specimen.intrusions.slivers import find_slivers
from texture_scale.specimen.intrusions.strips import find_strips
from texture_scale.specimen.intrusions.surround import find_surround
from texture_scale.specimen.plains import Plains
from texture_scale.types import Grey, Samples

_SMALLEST_SEARCHED_PX = 48
# Smoothed edges, outlines and JPEG's ringing reach this far round a mark, and further if it is big.
_MARK_MARGIN_PX, _WIDEST_MARGIN_PX = 5, 13


@dataclass(frozen=True)
class Findings:
    """`plains` is the coarse map that the search made, if nothing was found to spoil it."""

    intrusions: list[Intrusion]
    scale_bar: Box | None = None
    plains: Plains | None = None


def search(grey: Grey, rgb: Samples | None, stated_bars: list[Box]) -> Findings:
    """Boxes are in the rows and columns of `grey`."""
    found = [Intrusion("information_bar", bar) for bar in stated_bars]
    box = Box(0, 0, *grey.shape).beside(*stated_bars)
    if min(box.shape) < _SMALLEST_SEARCHED_PX:
        return Findings(found)
    tones = Tones(grey[box.slices])
    found += [strip.placed(1, box) for strip in find_strips(grey[box.slices], tones)]
    box = box.beside(*(strip.box for strip in found))

    factor = reduction(grey[box.slices])
    small = reduced(grey[box.slices], factor)
    plains, whole = Plains(small), Box(0, 0, *small.shape)
    areas = find_rulers(small, plains)
    areas += [area.placed(plains.cell_px, whole) for area in find_surround(plains, tones)]
    areas += find_slivers(_painted_over(small, areas, tones.median), tones)
    found += [area.placed(factor, box) for area in areas]

    if rgb is not None:
        rgb = _painted_over(rgb[box.slices][::factor, ::factor][whole.slices], areas, 0)
    marks = find_marks(_painted_over(small, areas, tones.median), rgb, tones)
    # On an empty ground, bars with no caption are the picture.
    if tones.quantile(0.02) == tones.quantile(0.98) and all(m.kind != "label" for m in marks):
        marks = []
    bar = _scale_bar(grey, found + [mark.placed(factor, box) for mark in marks])
    found += [mark.placed(factor, box) for mark in _merged(marks, whole)]
    return Findings(found, bar, None if found else plains)


def _painted_over(pixels: Samples, areas: list[Intrusion], level: float) -> Samples:
    """Areas that have been found would hide the ink of marks, or pass for it."""
    pixels = pixels.copy() if areas else pixels
    for area in areas:
        pixels[area.box.slices][area.pixels] = level
    return pixels


def _merged(marks: list[Intrusion], whole: Box) -> list[Intrusion]:
    """Marks with a margin. Those that then touch are one, such as a bar and its caption.

    Only the clearest bar is called one. The others are mostly strokes of large letters.
    """
    clearest = next((mark for mark in marks if mark.kind == "scale_bar"), None)
    boxes: list[Box] = []
    for mark in marks:
        margin = min(_MARK_MARGIN_PX + min(mark.box.shape) // 8, _WIDEST_MARGIN_PX)
        box = mark.box.grown(margin).within(whole)
        touching = [other for other in boxes if other.grown(margin).within(box).area]
        boxes = [other for other in boxes if other not in touching] + [box.joined(*touching)]
    merged = []
    for box in boxes:
        parts = [mark for mark in marks if mark.box.within(box).area]
        kind = "border" if all(part.kind == "border" for part in parts) else "label"
        merged.append(Intrusion("scale_bar" if clearest in parts else kind, box))
    return merged


def _scale_bar(grey: Grey, found: list[Intrusion]) -> Box | None:
    """The one in an information bar, or else the clearest of the marks."""
    for one in found:
        if one.kind == "scale_bar":
            return one.box
        if one.kind == "information_bar" and (bar := scale_bar_in(grey[one.box.slices])):
            return bar.moved(one.box.top, one.box.left)
    return None
