"""Burnt-in scale bars and plates: a few crisp rectangles, where a specimen would have blobs."""

from typing import NamedTuple

import cv2
import numpy as np

from texture_scale.image.box import Box
from texture_scale.image.shapes import outlines_of, pieces
from texture_scale.image.tones import quantile
from texture_scale.specimen.intrusions.ink import CELL_PX, LEAST_INK_PX, PURE, RARE_INK, Ink, inks
from texture_scale.specimen.intrusions.intrusion import Intrusion
from texture_scale.specimen.intrusions.lettering import caption_of, find_lettering
from texture_scale.specimen.intrusions.middle import Tones
from texture_scale.types import Grey, Mask, Samples

# More straight runs of ink than this are a pattern, such as bricks or fibres.
_MOST_RUNS = 6
# Shares of the picture: a mark's length and area, a bar's thickness, and where marks are put.
_LONGEST, _LARGEST, _THICKEST, _MARGIN = 0.7, 0.12, 0.08, 0.22
# Below this thickness a rectangle holds no lettering, and its end meets ticks or chance ink.
_THIN_PX = 14
# The mean step from the ink to its surroundings, as a share of its contrast.
_WEAKEST_STEP = 0.25


class _Demands(NamedTuple):
    """A bar's least length, in pixels and as a share of the side, and over its thickness."""

    length_px: int
    length_share: float
    slimness: float


_ALONE = _Demands(16, 0.045, 1.7)
_AMONG_OTHER_INK = _Demands(32, 0.07, 4)


def find_marks(grey: Grey, rgb: Samples | None, tones: Tones) -> list[Intrusion]:
    """Bars and plates, the clearest first, and then lettering."""
    solids: list[tuple[float, Intrusion]] = []
    labels: list[Box | None] = []
    for ink in inks(grey, rgb, tones):
        if LEAST_INK_PX <= ink.count < grey.size / 2:
            solids += (own := _solids(ink))
            labels += [caption_of(ink, one.box) for _, one in own if one.kind == "scale_bar"]
            labels += find_lettering(ink, [one.box for _, one in own])
    solids.sort(key=lambda solid: -solid[0])
    return [one for _, one in solids] + [Intrusion("label", box) for box in labels if box]


def scale_bar_in(grey: Grey) -> Box | None:
    """The middle row of the longest level bar that stands free in an information bar."""
    distances = np.abs(grey - quantile(grey, 0.5))
    labels, found = pieces(distances > distances.max() / 2)
    bars = []
    for label, _, box in found:
        rows, columns = box.shape
        if max(_ALONE.length_px, _ALONE.slimness * rows) <= columns < _LONGEST * grey.shape[1]:
            full = np.flatnonzero((labels[box.slices] == label).mean(axis=1) > 0.95)
            if full.size:
                top = box.top + int(full[full.size // 2])
                bars.append(Box(top, box.left, top + 1, box.right))
    if not bars:
        return None
    longest = max(bars, key=lambda bar: bar.area)
    # Some makers write the length in a gap between two halves.
    halves = [bar for bar in bars if bar.top == longest.top and bar.area > 0.9 * longest.area]
    return longest.joined(*halves)


def _solids(ink: Ink) -> list[tuple[float, Intrusion]]:
    """Bars, and plates that carry lettering, each with its step from the surroundings."""
    shortest = _shortest(ink, _ALONE) | 1
    level = _runs(ink, (1, shortest))
    elsewhere = ink.count - sum(run.area for run in level[:_MOST_RUNS])
    if not (ink.drawn or len(level) > _MOST_RUNS or elsewhere > RARE_INK * ink.whole.area):
        # An upright bar is rare, and must be longer than the stem of a large letter.
        upright = [run for run in _runs(ink, (3 * shortest, 1)) if run.shape[0] > 6 * run.shape[1]]
        runs = level + (upright if len(upright) <= 2 else [])
        return [one for run in runs if (one := _solid(ink, run, _ALONE))]
    runs = [run for run in level if _is_in_margin(run, ink.whole)][:_MOST_RUNS]
    if ink.drawn:
        rival = level[2].shape[1] if len(level) > 2 else shortest
        runs = [run for run in runs if run.shape[1] > 1.7 * rival and run.shape[0] > 2]
    found = [one for run in runs if (one := _solid(ink, run, _AMONG_OTHER_INK))]
    return found if len(found) <= 2 else []


def _shortest(ink: Ink, demands: _Demands) -> int:
    return max(demands.length_px, int(demands.length_share * min(ink.whole.shape)))


def _runs(ink: Ink, shape: tuple[int, int]) -> list[Box]:
    """The boxes round unbroken lines of ink of at least this shape, longest first."""
    coarse = np.ones([max(1, side // CELL_PX - 1) for side in shape], np.uint8)
    if cv2.erode(ink.cells, coarse, borderValue=0).max() < CELL_PX:
        return []
    line = np.ones(shape, np.uint8)
    cores = cv2.erode(ink.pixels.view(np.uint8), line, borderValue=0)
    runs = outlines_of(cv2.dilate(cores, line)) if cv2.hasNonZero(cores) else []
    return sorted(runs, key=lambda run: -max(run.shape))


def _solid(ink: Ink, run: Box, demands: _Demands) -> tuple[float, Intrusion] | None:
    side, shortest = min(ink.whole.shape), _shortest(ink, demands)
    fits = shortest <= max(run.shape) < _LONGEST * max(ink.whole.shape)
    if not fits or run.area > _LARGEST * ink.whole.area:
        return None
    box = _squared(ink.pixels, run)
    thickness, length = sorted(box.shape)
    if length < shortest:
        return None
    fading, inked = ink.fading(box), ink.pixels[box.slices]
    if thickness > _THIN_PX and 0.02 < np.mean(fading[2:-2, 2:-2] > 0.6) < 0.45:
        kind, shaped = "label", _is_in_margin(box, ink.whole)
    else:
        slim = demands.slimness * thickness < length and thickness < _THICKEST * side
        kind, shaped = "scale_bar", slim and bool(inked.mean() > 0.93)
    along_edge = min(box.grown(1).within(ink.whole).shape) < thickness + 2
    if thickness <= 3 and along_edge:
        kind = "border"
    if demands is _AMONG_OTHER_INK or ink.shared > RARE_INK:
        # A long hairline is more likely the glint on an edge.
        glint = thickness <= 2 and length > 0.3 * side
        shaped = shaped and not glint and bool(np.mean(fading[inked] < PURE) > 0.45)
    step = _step(ink, box) if shaped else 0
    return (step, Intrusion(kind, box)) if step > _WEAKEST_STEP else None


def _squared(pixels: Mask, box: Box) -> Box:
    """`box` without the ragged lines that the specimen's own ink adds to a rectangle."""
    for share in (0.5, 0.85):
        for axis in (1, 0) if box.shape[1] > box.shape[0] else (0, 1):
            full = np.flatnonzero(pixels[box.slices].mean(axis=axis) > share)
            if not full.size:
                return Box(0, 0, 0, 0)
            edges, start = list(box), box[1 - axis]
            edges[1 - axis], edges[3 - axis] = start + int(full[0]), start + int(full[-1]) + 1
            box = Box(*edges)
    return box


def _step(ink: Ink, box: Box) -> float:
    """The mean step from the ink to its surroundings, or 0 unless it is abrupt on every side."""
    around = box.grown(6).within(ink.whole)
    fading, inner = ink.fading(around), box.relative_to(around)
    fading -= quantile(fading[inner.slices], 0.5)
    top, left, bottom, right = inner
    outwards = [
        fading[:top, left:right][::-1],
        fading[bottom:, left:right],
        fading[top:bottom, :left].T[::-1],
        fading[top:bottom, right:].T,
    ]
    steps = []
    for lines in (lines for lines in outwards if len(lines) > 3):
        profile = lines.mean(axis=1)
        clear = np.mean(lines[2] > 3 * PURE) > 0.6 and profile[1] > _WEAKEST_STEP / 3
        abrupt = clear and profile[2] > 0.7 * profile[-1]
        if not abrupt and lines.shape[1] > _THIN_PX:
            return 0
        steps.append(profile[1] if abrupt else _WEAKEST_STEP / 2)
    return float(np.mean(steps)) if len(steps) > 1 else 0


def _is_in_margin(box: Box, whole: Box) -> bool:
    rows, columns = whole.shape
    down, right = int(_MARGIN * rows), int(_MARGIN * columns)
    return box.within(Box(down, right, rows - down, columns - right)).area < box.area / 2
