"""Everything in a picture that is not specimen, from the outside in."""

from dataclasses import dataclass

from texture_scale.image.box import Box
from texture_scale.image.views import reduced, reduction
from texture_scale.specimen.intrusion import Intrusion, Tones
from texture_scale.specimen.marks import find_marks, scale_bar_in
from texture_scale.specimen.plains import Plains
from texture_scale.specimen.rulers import find_ruler
from texture_scale.specimen.strips import find_slivers, find_strips, without
from texture_scale.specimen.surround import find_surround
from texture_scale.types import Grey, Samples

# Smoothed edges, outlines and JPEG's ringing reach this far round a mark, and further if it is big.
_MARK_MARGIN_PX = 5


@dataclass(frozen=True)
class Findings:
    """`plains` is the coarse map that the search made, if it is of the whole of `grey`."""

    intrusions: list[Intrusion]
    scale_bar: Box | None
    plains: Plains | None


def search(grey: Grey, rgb: Samples | None, stated_bars: list[Box]) -> Findings:
    """Boxes are in the rows and columns of `grey`."""
    box = whole = Box(0, 0, *grey.shape)
    found = [Intrusion("information_bar", bar) for bar in stated_bars]
    for bar in stated_bars:
        box = without(box, bar)
    if min(box.shape) < 32:
        return Findings(found, None, None)
    tones = Tones(grey[box.slices])
    found += [strip.placed(1, box) for strip in find_strips(grey[box.slices], tones)]
    for strip in found:
        box = without(box, strip.box)

    factor = reduction(grey[box.slices])
    small = reduced(grey[box.slices], factor)
    plains, within = Plains(small), Box(0, 0, *small.shape)
    areas = [area.placed(plains.cell_px, within) for area in find_surround(plains, tones)]
    areas += find_ruler(small, plains)
    areas += find_slivers(_painted_over(small, areas, tones.median), tones)
    colours = None
    if rgb is not None:
        colours = rgb[box.slices][::factor, ::factor][within.slices]
        colours = _painted_over(colours, areas, 0)
    marks = find_marks(_painted_over(small, areas, tones.median), colours, tones)
    marks = [mark.placed(factor, box) for mark in marks]
    found += [area.placed(factor, box) for area in areas]
    # On an empty ground, bars with no caption are the picture.
    if tones.quantile(0.02) == tones.quantile(0.98) and all(m.kind != "label" for m in marks):
        marks = []
    merged = _merged(marks, box, factor)
    return Findings(
        found + merged, _scale_bar(grey, found + marks), plains if box == whole else None
    )


def _painted_over(pixels: Samples, areas: list[Intrusion], level: float) -> Samples:
    """Areas that have been found would hide the ink of marks, or pass for it."""
    pixels = pixels.copy() if areas else pixels
    for area in areas:
        pixels[area.box.slices][area.pixels] = level
    return pixels


def _merged(marks: list[Intrusion], within: Box, factor: int) -> list[Intrusion]:
    """Marks with a margin. Those that then touch are one, such as a bar and its caption."""
    merged: list[Intrusion] = []
    for mark in marks:
        margin = factor * _MARK_MARGIN_PX + min(min(mark.box.shape) // 8, 8)
        # Only the clearest bar is called one. The others are mostly strokes of large letters.
        kind, box = (
            "label" if any(m.kind == "scale_bar" for m in merged) else mark.kind,
            mark.box.grown(margin).within(within),
        )
        for other in [other for other in merged if other.box.grown(margin).within(box).area]:
            merged.remove(other)
            kind = "scale_bar" if other.kind == "scale_bar" else kind
            box = Box(*map(min, box[:2], other.box[:2]), *map(max, box[2:], other.box[2:]))
        merged.append(Intrusion(kind, box))
    return merged


def _scale_bar(grey: Grey, found: list[Intrusion]) -> Box | None:
    """The one in an information bar, or else the clearest of the marks."""
    for one in found:
        if one.kind == "scale_bar":
            return one.box
        if one.kind == "information_bar" and (bar := scale_bar_in(grey[one.box.slices])):
            return bar.moved(one.box.top, one.box.left)
    return None
