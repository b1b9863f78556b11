"""Burnt-in scale bars and labels.

Their ink is the lightest, darkest or most coloured thing in the picture. It is even, has crisp
edges, and forms a few straight bars, plates or strokes where a specimen would form many blobs.
"""

from collections.abc import Iterator

import cv2
import numpy as np

from texture_scale.image.box import Box
from texture_scale.image.tones import quantile, sample_of
from texture_scale.image.views import halved
from texture_scale.specimen.intrusion import Intrusion, Tones, grown, outlines_of, pieces, pixels_of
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
    """The pixels near one `extreme` of `plane`, whose specimen has the sorted values `sample`."""

    def __init__(self, plane: Samples, extreme: float, sample: Samples) -> None:
        self.plane, self.extreme, self.whole = plane, extreme, Box(0, 0, *plane.shape)
        light = extreme > sample[sample.size // 2]
        distances = np.abs((sample[::-1] if light else sample) - np.float32(extreme))
        self.contrast = float(distances[sample.size // 2])
        self.depth = max(0.4 * float(distances[sample.size // 50]), 0.05 * self.contrast)
        self.pixels = plane >= extreme - self.depth if light else plane <= extreme + self.depth
        self.count = np.count_nonzero(self.pixels)
        # How many of them each cell holds. Most pictures are dismissed on this small grid.
        self.cells = halved(halved(self.pixels.view(np.uint8) * np.uint8(_CELL_PX**2)))
        pure, near, half = np.searchsorted(distances, self.contrast * np.array([0.05, 0.2, 0.5]))
        self.near_share = near / sample.size
        # Artwork, and saturated cells, are themselves drawn in this ink.
        self.drawn = pure > 0.003 * sample.size and pure > 0.4 * (half - pure)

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
    yield from (_Ink(grey, extreme, tones.sorted) for extreme in {low, high} - {tones.median})
    if rgb is not None:
        sample = np.sort(sample_of(small := _chroma(halved(rgb))).astype(np.float32))
        if small.max() > max(2 * sample[sample.size * 95 // 100], 0.3 * abs(high)):
            yield _Ink(chroma := _chroma(rgb), float(chroma.max()), sample)


def _chroma(rgb: Samples) -> Samples:
    red, green, blue = cv2.split(rgb)
    return np.asarray(cv2.max(cv2.absdiff(red, green), cv2.absdiff(green, blue)))


def _solids(ink: _Ink) -> list[tuple[float, Intrusion]]:
    """Bars, and plates that carry lettering, each with its step from the surroundings."""
    shortest = max(_SHORTEST_BAR_PX, min(ink.whole.shape) // 22) | 1
    level = _runs(ink, (1, shortest))
    own = ink.count - sum(run.area for run in level[:_MOST_RUNS])
    if not (ink.drawn or len(level) > _MOST_RUNS or own > _RARE_INK * ink.whole.area):
        upright = [run for run in _runs(ink, (3 * shortest, 1)) if run.shape[0] > 6 * run.shape[1]]
        runs = level + upright * (len(upright) <= 2)
        return [one for run in runs if (one := _solid(ink, run, crowded=False))]
    # Among the specimen's own runs of ink, a mark must lie near an edge, and be long and even.
    runs = [run for run in level if _in_margin(run, ink.whole, 0.2)][:_MOST_RUNS]
    if ink.drawn:
        rival = level[2].shape[1] if len(level) > 2 else shortest
        runs = [run for run in runs if run.shape[1] > 1.7 * rival and run.shape[0] > 2]
    found = [one for run in runs if (one := _solid(ink, run, crowded=True))]
    return found if len(found) <= 2 else []


def _runs(ink: _Ink, shape: tuple[int, int]) -> list[Box]:
    """The boxes round unbroken lines of ink of at least this shape, longest first."""
    coarse = np.ones([max(1, side // _CELL_PX - 1) for side in shape], np.uint8)
    if cv2.erode(ink.cells, coarse, borderValue=0).max() < _CELL_PX:
        return []
    line = np.ones(shape, np.uint8)
    cores = cv2.erode(ink.pixels.view(np.uint8), line, borderValue=0)
    runs = outlines_of(cv2.dilate(cores, line)) if cv2.hasNonZero(cores) else []
    return sorted(runs, key=lambda run: -max(run.shape))


def _solid(ink: _Ink, run: Box, crowded: bool) -> tuple[float, Intrusion] | None:
    side = min(ink.whole.shape)
    shortest = 2 * _SHORTEST_BAR_PX if crowded else _SHORTEST_BAR_PX
    shortest = max(shortest, side // (14 if crowded else 22))
    if run.area > 0.12 * ink.whole.area or not shortest <= max(run.shape) < 0.7 * max(
        ink.whole.shape
    ):
        return None
    box = _squared(ink.pixels, run)
    thickness, length = sorted(box.shape)
    if length < shortest:
        return None
    fading, inked = ink.fading(box), ink.pixels[box.slices]
    if thickness > 14 and 0.02 < np.mean(fading[2:-2, 2:-2] > 0.6) < 0.45:
        kind, shaped = "label", _in_margin(box, ink.whole, 0.25)
    else:
        slim = length > (4 if crowded else 1.7) * thickness and thickness < 0.08 * side
        kind, shaped = "scale_bar", slim and bool(inked.mean() > 0.93)
    if crowded and shaped:
        # A long hairline among other ink is more likely the glint on an edge.
        shaped = np.mean(fading[inked] < 0.02) > 0.45 and (thickness > 2 or length < 0.3 * side)
    step = _step(ink, box) if shaped else 0
    return (step, Intrusion(kind, box)) if step > 0.25 else None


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
    own, steps = quantile(fading[inner.slices], 0.5), []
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
    zone = bar.grown(max(20, min(ink.whole.shape) // 10)).within(ink.whole)
    near = ink.fading(zone) < max(0.2, ink.depth / ink.contrast)
    near[bar.grown(2).within(zone).relative_to(zone).slices] = False
    if np.count_nonzero(near) < _LEAST_INK_PX + ink.near_share * zone.area:
        return None
    return Box.around(near).moved(zone.top, zone.left)


def _lettering(ink: _Ink, solids: list[Box]) -> list[Box]:
    """Groups of strokes, each of which holds a fair share of the ink that is not in `solids`."""
    if ink.count - sum(box.area for box in solids) > 2 * _RARE_INK * ink.whole.area:
        return []
    counts = ink.cells.copy()
    for box in solids:
        counts[Box(*(edge // _CELL_PX for edge in box.grown(2).within(ink.whole))).slices] = 0
    rows, columns = counts.shape
    total = float(cv2.sumElems(counts)[0])
    least = max(_LEAST_INK_PX, _LABEL_SHARE * total)
    line = columns // 3, rows // 8
    if cv2.boxFilter(counts, cv2.CV_16U, line, normalize=False).max() < least:
        return []
    gap = max(5, min(rows, columns) // 25) | 1
    words = cv2.dilate((counts > 1).view(np.uint8), np.ones((1, gap), np.uint8))
    found = []
    for cells in outlines_of(words, least_area=max(2 * gap, least / _CELL_PX**2)):
        if (amount := counts[cells.slices].sum()) >= least:
            box = Box(*(_CELL_PX * edge for edge in cells))
            if written := _writing(ink, box, amount / total):
                found.append(written)
    return found


def _writing(ink: _Ink, box: Box, share: float) -> Box | None:
    """The box round the letters in `box`, if that is what it holds. `share` is its of the ink."""
    around = box.grown(5).within(ink.whole)
    cornered, thickness = _in_corner(box, ink.whole), min(box.shape)
    if thickness > 0.2 * min(ink.whole.shape) or not (cornered or max(box.shape) > 2 * thickness):
        return None
    fading = ink.fading(around)
    ground = quantile(fading[::2, ::2], 0.7)
    strokes = fading < 0.4 * ground
    pure = np.count_nonzero(fading < 0.12 * ground) / max(np.count_nonzero(strokes), 1)
    if ground < 0.3 or pure < max(0.15, 0.4 - share):
        return None
    labels, glyphs = pieces(strokes)
    inked = np.bincount(labels[ink.pixels[around.slices]], minlength=len(glyphs) + 1)
    glyphs = [glyph for glyph in glyphs if inked[glyph.label] and glyph.area >= 6]
    if not glyphs:
        return None
    strokes = pixels_of(labels, glyphs)
    depth = cv2.distanceTransform(strokes.view(np.uint8), cv2.DIST_L2, 3)
    width = max(1.0, 2 * quantile(depth[strokes], 0.97) - 1)
    halo = grown(strokes, 2) & ~grown(strokes, 1)
    crisp = halo.any() and quantile(fading[halo], 0.5) > 0.8 * ground
    if not crisp or strokes.sum() < 2.5 * len(glyphs) * width**2:
        return None
    solid = np.mean(fading[strokes] < 0.12 * ground)
    tight = Box.around(strokes).moved(around.top, around.left)
    across = tight.shape[1] >= tight.shape[0]
    heights = np.array([glyph.box.shape[0 if across else 1] for glyph in glyphs])
    feet = np.array([glyph.box[2 if across else 3] for glyph in glyphs])
    feet = feet[heights >= max(5, 0.5 * heights.max())]
    in_line = (np.abs(feet[:, None] - feet) <= 1).sum(axis=1).max(initial=0)
    if in_line >= max(3 + ink.drawn, 0.5 * len(feet)) and min(tight.shape) < 0.15 * min(
        ink.whole.shape
    ):
        return tight if solid > 0.5 or (solid > 0.15 and solid + share > 0.5) else None
    # A letter or two could be anything, except in a corner or with most of the ink.
    cornered = cornered and heights.max() > 8 and len(glyphs) <= 6
    plausible = (
        not ink.drawn
        and max(ink.whole.shape) > 200
        and max(tight.shape) < 0.3 * min(ink.whole.shape)
    )
    return tight if (cornered and plausible and solid > 0.45 and solid + share > 0.85) else None


def _in_corner(box: Box, whole: Box) -> bool:
    rows, columns = whole.shape
    down, across = min(box.top, rows - box.bottom), min(box.left, columns - box.right)
    return down < 0.15 * rows and across < 0.15 * columns
