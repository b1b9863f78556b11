"""Burnt-in scale bars and labels.

Their ink is the lightest, darkest or most coloured thing in the picture. It is even, has crisp
edges, and forms a few straight bars, plates or strokes where a specimen would form many blobs.
"""

from collections.abc import Iterator

import cv2
import numpy as np

from texture_scale.image.box import Box
from texture_scale.image.tones import sample_of
from texture_scale.specimen.intrusion import Intrusion, Tones, grown, pieces, pixels_of
from texture_scale.types import Grey, Mask, Samples

_LEAST_INK_PX = 20
_SHORTEST_BAR_PX = 16
# More straight edges or groups of strokes than this are a pattern, such as bricks or print.
_MOST_RUNS = 6
_LABEL_SHARE = 0.07
# Ink that covers more than this is the specimen's own colour too.
_RARE_INK = 0.03
_CELL_PX = 4


class _Ink:
    """The pixels at one extreme of `plane`: the top if `sign` is 1, and the bottom if -1."""

    def __init__(self, plane: Samples, sign: int, extreme: float, bulk: float, usual: float):
        self.plane, self.sign, self.extreme = plane, sign, extreme
        self.contrast = abs(extreme - usual)
        self.depth = depth = max(0.4 * abs(extreme - bulk), 0.05 * self.contrast)
        self.pixels = plane >= extreme - depth if sign > 0 else plane <= extreme + depth
        self.count = np.count_nonzero(self.pixels)
        self.whole = Box(0, 0, *plane.shape)

    def fading(self, box: Box) -> Grey:
        """How far each pixel is from the ink, where 1 is the specimen's usual level."""
        return np.abs(self.plane[box.slices] - np.float32(self.extreme)) / np.float32(self.contrast)


def find_marks(grey: Grey, rgb: Samples | None, tones: Tones) -> list[Intrusion]:
    """Bars and plates, the clearest first, and then lettering."""
    solids, labels = [], []
    for ink in _inks(grey, rgb, tones):
        if _LEAST_INK_PX <= ink.count < 0.4 * grey.size:
            solids += (own := _solids(ink))
            labels += [_caption(ink, one.box) for _, one in own if one.kind == "scale_bar"]
            labels += _lettering(ink, [one.box for _, one in own])
    solids.sort(key=lambda solid: -solid[0])
    return [one for _, one in solids] + [Intrusion("label", box) for box in labels if box]


def scale_bar_in(grey: Grey) -> Box | None:
    """The longest level bar that stands free in an information bar or on a plate."""
    usual = float(np.median(grey))
    distances = np.abs(grey - usual)
    labels, found = pieces(distances > 0.5 * distances.max())
    bars = []
    for label, _, box in found:
        rows, columns = box.shape
        if max(_SHORTEST_BAR_PX, 1.8 * rows) <= columns < 0.97 * grey.shape[1]:
            full = np.flatnonzero((labels[box.slices] == label).mean(axis=1) > 0.95)
            if full.size:
                top = box.top + int(full[full.size // 2])
                bars.append(Box(top, box.left, top + 1, box.right))
    if not bars:
        return None
    longest = max(bars, key=lambda bar: bar.area)
    # Some makers write the length in a gap between two halves.
    halves = [b for b in bars if abs(b.top - longest.top) < 2 and b.area > 0.9 * longest.area]
    return longest._replace(left=min(b.left for b in halves), right=max(b.right for b in halves))


def _inks(grey: Grey, rgb: Samples | None, tones: Tones) -> Iterator[_Ink]:
    low, high, _, _ = cv2.minMaxLoc(grey)
    for sign, extreme, share in ((1, high, 0.98), (-1, low, 0.02)):
        if extreme != tones.median:
            yield _Ink(grey, sign, extreme, tones.quantile(share), tones.median)
    if rgb is not None:
        red, green, blue = cv2.split(rgb)
        chroma = cv2.max(cv2.absdiff(red, green), cv2.absdiff(green, blue))
        sample, most = np.sort(sample_of(chroma)), float(chroma.max())
        bulk = float(sample[sample.size * 95 // 100])
        if most > 2 * bulk and most > 0.3 * abs(high):
            yield _Ink(chroma, 1, most, bulk, float(sample[sample.size // 2]))


def _solids(ink: _Ink) -> list[tuple[float, Intrusion]]:
    """Bars, and plates that carry lettering."""
    side, found = min(ink.whole.shape), []
    shortest = max(_SHORTEST_BAR_PX, side // 22) | 1
    for line in (np.ones((1, shortest), np.uint8), np.ones((2 * shortest + 1, 1), np.uint8)):
        cores = cv2.erode(ink.pixels.view(np.uint8), line, borderValue=0)
        if not cv2.hasNonZero(cores):
            continue
        runs = _outlines(cv2.dilate(cores, line))
        # Among many runs of ink, a mark must lie near an edge and be very well drawn.
        crowded = len(runs) > _MOST_RUNS or ink.count > _RARE_INK * ink.whole.area + sum(
            r.area for r in runs[:_MOST_RUNS]
        )
        runs = [run for run in runs if not crowded or _in_margin(run, ink.whole, 0.2)]
        runs.sort(key=lambda run: -max(run.shape))
        solids = [one for run in runs[:_MOST_RUNS] if (one := _solid(ink, run, crowded))]
        if len(line) > 1:
            solids = [one for one in solids if one[1].box.shape[0] > 6 * one[1].box.shape[1]]
        found += solids if len(solids) <= (2 if crowded else 6) else []
    return found


def _solid(ink: _Ink, box: Box, crowded: bool) -> tuple[float, Intrusion] | None:
    if box.area > 0.12 * ink.whole.area or max(box.shape) > 0.7 * max(ink.whole.shape):
        return None
    box = _squared(ink.pixels, box)
    thickness, length = sorted(box.shape)
    side = min(ink.whole.shape)
    if length < max(_SHORTEST_BAR_PX, side / (14 if crowded else 22)):
        return None
    fading, inked = ink.fading(box), ink.pixels[box.slices]
    lettered = thickness > 14 and 0.02 < np.mean(fading[2:-2, 2:-2] > 0.6) < 0.45
    if lettered:
        kind, drawn = "label", _in_margin(box, ink.whole, 0.25)
    else:
        slim = length > (4 if crowded else 1.7) * thickness and thickness < 0.08 * side
        kind, drawn = "scale_bar", slim and inked.mean() > 0.93
    if not drawn:
        return None
    step = _step(ink, box)
    even = np.mean(fading[inked] < 0.02) > 0.45
    clear = (
        (even and step > 0.3 and length < 0.4 * side + 0.3 * side * (thickness > 2))
        if crowded
        else step > 0.25
    )
    return (step, Intrusion(kind, box)) if clear else None


def _squared(pixels: Mask, box: Box) -> Box:
    """`box` without the ragged lines that light parts of the specimen add to a rectangle."""
    for share in (0.5, 0.85):
        for axis in (1, 0) if box.shape[1] > box.shape[0] else (0, 1):
            full = np.flatnonzero(pixels[box.slices].mean(axis=axis) > share)
            if not full.size:
                return Box(0, 0, 0, 0)
            edges, start = list(box), box[1 - axis]
            edges[1 - axis], edges[3 - axis] = start + int(full[0]), start + int(full[-1]) + 1
            box = Box(*edges)
    return box


def _step(ink: _Ink, box: Box) -> float:
    """The mean step from the ink to its surroundings, or 0 unless it is abrupt on every side."""
    around = box.grown(6).within(ink.whole)
    fading, inner = ink.fading(around), box.relative_to(around)
    top, left, bottom, right = inner
    sides = [
        fading[:top, left:right][::-1],
        fading[bottom:, left:right],
        fading[top:bottom, :left].T[::-1],
        fading[top:bottom, right:].T,
    ]
    own, steps = float(np.median(fading[inner.slices])), []
    for lines in sides:
        if len(lines) > 3:
            profile = lines.mean(axis=1) - own
            clear = np.mean(lines[2] - own > 0.06)
            abrupt = clear > 0.6 and profile[2] > 0.7 * profile[-1]
            # A thin bar's ends may meet its ticks, or by chance something light.
            steps.append(profile[1] if abrupt else 0 if lines.shape[1] > 14 else 0.1)
    return float(np.mean(steps)) if len(steps) > 1 and min(steps) > 0.08 else 0


def _in_margin(box: Box, whole: Box, share: float) -> bool:
    rows, columns = whole.shape
    down, right = int(share * rows), int(share * columns)
    return box.within(Box(down, right, rows - down, columns - right)).area < box.area / 2


def _caption(ink: _Ink, bar: Box) -> Box | None:
    """Beside a bar, any crowd of ink is taken for its caption, however poorly it is drawn."""
    zone = bar.grown(max(28, min(ink.whole.shape) // 10)).within(ink.whole)
    near = ink.fading(zone) < max(0.2, ink.depth / ink.contrast)
    near[bar.grown(2).within(zone).relative_to(zone).slices] = False
    usual = np.mean(np.abs(sample_of(ink.plane) - np.float32(ink.extreme)) < 0.2 * ink.contrast)
    if np.count_nonzero(near) < _LEAST_INK_PX + usual * zone.area:
        return None
    return Box.around(near).moved(zone.top, zone.left)


def _lettering(ink: _Ink, solids: list[Box]) -> list[Box]:
    """Groups of strokes, each of which holds a fair share of the ink that is not in `solids`."""
    rows, columns = (side // _CELL_PX for side in ink.whole.shape)
    pixels = ink.pixels[: rows * _CELL_PX, : columns * _CELL_PX].view(np.uint8) * np.uint8(16)
    for box in solids:
        pixels[box.grown(1).within(ink.whole).slices] = 0
    # Two halvings are much quicker than one quartering.
    counts = cv2.resize(cv2.resize(pixels, (2 * columns, 2 * rows)), (columns, rows))
    total = float(cv2.sumElems(counts)[0])
    if not _LEAST_INK_PX <= total < 2 * _RARE_INK * ink.whole.area:
        return []
    least = max(_LEAST_INK_PX, _LABEL_SHARE * total)
    if (
        cv2.boxFilter(counts, cv2.CV_32F, (columns // 6 + 1, rows // 6 + 1), normalize=False).max()
        < least
    ):
        return []
    gap = max(5, min(rows, columns) // 25) | 1
    words = cv2.dilate((counts > 1).view(np.uint8), np.ones((1, gap), np.uint8))
    found = []
    for cells in _outlines(words):
        if cells.area * _CELL_PX**2 >= least and (amount := counts[cells.slices].sum()) >= least:
            box = Box(*(_CELL_PX * edge for edge in cells))
            if written := _writing(ink, box, amount / total):
                found.append(written)
    return found


def _outlines(pixels: Samples) -> list[Box]:
    outlines, _ = cv2.findContours(pixels, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    return [Box(y, x, y + h, x + w) for x, y, w, h in map(cv2.boundingRect, outlines)]


def _writing(ink: _Ink, box: Box, share: float) -> Box | None:
    """The box round the letters in `box`, if that is what it holds. `share` is its of the ink."""
    around = box.grown(5).within(ink.whole)
    if min(box.shape) > 0.25 * min(ink.whole.shape):
        return None
    fading = ink.fading(around)
    ground = float(np.sort(fading[::2, ::2], axis=None)[fading[::2, ::2].size * 7 // 10])
    strokes = fading < 0.4 * ground
    if ground < 0.3 or np.count_nonzero(fading < 0.12 * ground) < 0.15 * np.count_nonzero(strokes):
        return None
    labels, glyphs = pieces(strokes)
    inked = set(np.unique(labels[ink.pixels[around.slices]]).tolist())
    glyphs = [glyph for glyph in glyphs if glyph.label in inked and glyph.area >= 6]
    if not glyphs:
        return None
    strokes = pixels_of(labels, glyphs)
    depth = cv2.distanceTransform(strokes.view(np.uint8), cv2.DIST_L2, 3)
    width = max(1.0, 2 * float(np.quantile(depth[strokes], 0.97)) - 1)
    halo = grown(strokes, 2) & ~grown(strokes, 1)
    crisp = halo.any() and np.median(fading[halo]) > 0.8 * ground
    if not crisp or strokes.sum() < 2.5 * len(glyphs) * width**2:
        return None
    solid = np.mean(fading[strokes] < 0.12 * ground)
    tight = Box.around(strokes).moved(around.top, around.left)
    across = tight.shape[1] >= tight.shape[0]
    heights = np.array([glyph.box.shape[0 if across else 1] for glyph in glyphs])
    feet = np.array([glyph.box[2 if across else 3] for glyph in glyphs])
    feet = feet[heights >= max(5, 0.5 * heights.max())]
    in_line = (np.abs(feet[:, None] - feet) <= 1).sum(axis=1).max(initial=0)
    if in_line >= max(3, 0.4 * len(feet)):
        return tight if solid > 0.5 or (solid > 0.15 and solid + share > 0.5) else None
    # A letter or two could be anything, except in a corner or with most of the ink.
    cornered = _in_corner(tight, ink.whole) and heights.max() > 8 and len(glyphs) <= 6
    return tight if (cornered and solid > 0.45 and solid + share > 0.8) else None


def _in_corner(box: Box, whole: Box) -> bool:
    rows, columns = whole.shape
    down, across = min(box.top, rows - box.bottom), min(box.left, columns - box.right)
    return down < 0.15 * rows and across < 0.15 * columns
