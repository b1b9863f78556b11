"""Burnt-in writing: even, slender strokes with crisp edges, in a line or in a corner."""

import cv2
import numpy as np

from texture_scale.image.box import Box
from texture_scale.image.shapes import Piece, grown, outlines_of, pieces, pixels_of
from texture_scale.image.tones import quantile
from texture_scale.specimen.intrusions.ink import (
    CELL_PX,
    LEAST_INK_PX,
    LIKE_INK,
    PURE,
    RARE_INK,
    Ink,
)

# A label holds at least this share of the ink. The specimen's highlights are more scattered.
_LEAST_SHARE = 0.07
# Shares of the picture's side: a caption's reach from its bar, a corner, and the tallest writing.
_CAPTION_REACH, _CORNER, _TALLEST = 0.1, 0.15, 0.15
# Shares of the step from the ink to its ground: a stroke's core, its edge, and 2 px beyond that.
_CORE, _EDGE, _CRISP = 0.12, 0.4, 0.8
# A letter's area over the square of its strokes' width. A disc has 0.8.
_SLENDERNESS = 2.5
_FEWEST_IN_LINE = 3
# The share of core that a lone letter needs, or several lines together.
_SOLID = 0.45
# In a smaller picture, a lone letter cannot be told from a scrap of specimen.
_SMALLEST_WITH_LETTER_PX = 200


def caption_of(ink: Ink, bar: Box) -> Box | None:
    """Beside a bar, any crowd of ink is taken for its caption, however poorly it is drawn."""
    zone = bar.grown(max(20, int(_CAPTION_REACH * min(ink.whole.shape)))).within(ink.whole)
    near = ink.fading(zone) < max(LIKE_INK, ink.depth / ink.contrast)
    near[bar.grown(2).within(zone).relative_to(zone).slices] = False
    if np.count_nonzero(near) < LEAST_INK_PX + ink.shared * zone.area:
        return None
    return Box.around(near).moved(zone.top, zone.left)


def find_lettering(ink: Ink, solids: list[Box]) -> list[Box]:
    """Writing among the ink that is not in `solids`."""
    if ink.count - sum(box.area for box in solids) > 2 * RARE_INK * ink.whole.area:
        return []
    counts = ink.cells.copy()
    for box in solids:
        counts[Box(*(edge // CELL_PX for edge in box.grown(2).within(ink.whole))).slices] = 0
    total = float(cv2.sumElems(counts)[0])
    least = max(LEAST_INK_PX, _LEAST_SHARE * total)
    rows, columns = counts.shape
    line = columns // 3 + 1, rows // 8 + 1
    if cv2.boxFilter(counts, cv2.CV_16U, line, normalize=False).max() < least:
        return []
    gap = max(5, min(rows, columns) // 25) | 1
    words = cv2.dilate((counts > 1).view(np.uint8), np.ones((1, gap), np.uint8))
    found = []
    for cells in outlines_of(words, least_area=max(2 * gap, least / CELL_PX**2)):
        if (amount := counts[cells.slices].sum()) >= least:
            found.append(_writing(ink, Box(*(CELL_PX * edge for edge in cells)), amount / total))
    return [box for box in found if box]


def _writing(ink: Ink, box: Box, share: float) -> Box | None:
    """The box round the letters in `box`, if that is what it holds. It has `share` of the ink."""
    side, cornered = min(ink.whole.shape), _is_in_corner(box, ink.whole)
    if min(box.shape) > _TALLEST * side + CELL_PX:
        return None
    if not cornered and max(box.shape) < 2 * min(box.shape):
        return None
    around = box.grown(5).within(ink.whole)
    glyphs, solidity = _glyphs(ink, around, share)
    if not glyphs:
        return None
    tight = glyphs[0].box.joined(*(glyph.box for glyph in glyphs))
    upright = tight.shape[0] > tight.shape[1]
    heights = np.array([glyph.box.shape[upright] for glyph in glyphs])
    feet = np.array([glyph.box.right if upright else glyph.box.bottom for glyph in glyphs])
    feet = feet[heights >= max(5, heights.max() / 2)]
    in_line = (np.abs(feet[:, None] - feet) <= 1).sum(axis=1).max(initial=0)
    # Thin or resampled writing has little solid core, but then has most of the ink.
    if in_line >= max(_FEWEST_IN_LINE + ink.drawn, len(feet) / 2):
        one_line = min(tight.shape) < 2 * quantile(heights, 0.75)
        written = solidity + share > 0.5 and (one_line or solidity > _SOLID)
    else:
        letter = cornered and len(glyphs) <= 6 and 8 < max(tight.shape) < 2 * _TALLEST * side
        letter = letter and glyphs[0].area < tight.area
        plausible = not ink.drawn and max(ink.whole.shape) > _SMALLEST_WITH_LETTER_PX
        written = letter and plausible and solidity > _SOLID and solidity + share > 0.85
    return tight.moved(around.top, around.left) if written else None


def _glyphs(ink: Ink, box: Box, share: float) -> tuple[list[Piece], float]:
    """The pieces of ink in `box` if they are crisp strokes, and how much of them is solid core."""
    fading = ink.fading(box)
    ground = quantile(fading[::2, ::2], 0.7)
    strokes, core = fading < _EDGE * ground, fading < _CORE * ground
    if ground < 0.3 or core.sum() <= max(0.15, 0.4 - share) * strokes.sum():
        return [], 0
    # A specimen that comes near the ink can be as crisp, but is not exactly one value.
    if ink.shared > RARE_INK and np.count_nonzero(fading < PURE) < 0.4 * core.sum():
        return [], 0
    labels, found = pieces(strokes)
    inked = np.bincount(labels[ink.pixels[box.slices]], minlength=len(found) + 1)
    glyphs = [piece for piece in found if inked[piece.label] and piece.area >= 6]
    strokes = pixels_of(labels, glyphs)
    # Strokes that run on out of the box are part of some larger pattern.
    reaches = [(one.area, one.box.moved(*box[:2]).grown(1).within(ink.whole)) for one in glyphs]
    if sum(area for area, reach in reaches if reach.within(box) != reach) > strokes.sum() / 2:
        return [], 0
    halo = grown(strokes, 2) & ~grown(strokes, 1)
    if not halo.any() or quantile(fading[halo], 0.5) < _CRISP * ground:
        return [], 0
    depths = cv2.distanceTransform(strokes.view(np.uint8), cv2.DIST_L2, 3)
    width = max(1, 2 * quantile(depths[strokes], 0.97) - 1)
    slender = strokes.sum() >= _SLENDERNESS * len(glyphs) * width**2
    return glyphs if slender else [], float(core[strokes].mean())


def _is_in_corner(box: Box, whole: Box) -> bool:
    rows, columns = whole.shape
    down, across = min(box.top, rows - box.bottom), min(box.left, columns - box.right)
    return down < _CORNER * rows and across < _CORNER * columns
