"""A ruler that lies on or beside the specimen, at any angle."""

import cv2
import numpy as np

from texture_scale.specimen.intrusion import Intrusion, Tones, grown, intrusion_at, pieces
from texture_scale.specimen.plains import Plains
from texture_scale.types import Grey

_FEWEST_TICKS = 10
# The plain body is this much longer than wide, and this share of the picture's shorter side.
_SLIMNESS = 2.5
_SHORTEST = 0.3


def has_ticks(lines: Grey, level: float) -> bool:
    """Whether many lines cross evenly spaced marks, far from the ruler's own `level`."""
    lines = lines[:: max(1, len(lines) // 48)]
    distances = np.abs(lines - level)
    marks = distances > 0.5 * np.quantile(distances, 0.98)
    starts = marks[:, 1:] > marks[:, :-1]
    even = 0
    for line in starts[(starts.sum(axis=1) >= _FEWEST_TICKS) & (marks.mean(axis=1) < 0.55)]:
        gaps = np.diff(np.flatnonzero(line))
        usual = np.median(gaps)
        even += np.mean(np.abs(gaps - usual) <= 1 + 0.1 * usual) > 0.8
    return even >= 2


def find_ruler(grey: Grey, plains: Plains, tones: Tones) -> list[Intrusion]:
    """One long, plain body of a level that is plain nowhere else, with ticks along it."""
    cells = plains.cells
    smooth = plains.roughness < 0.1 * tones.span
    unusual = tones.share_near(cells[smooth], np.float32(0.03 * tones.span))
    if np.count_nonzero(unusual < 0.25) < _SHORTEST * min(cells.shape):
        return []
    counts, edges = np.histogram(cells[smooth][unusual < 0.25], 16)
    level = float(edges[counts.argmax()] + edges[counts.argmax() + 1]) / 2
    near = 0.12 * max(tones.span, abs(level - tones.median), float(edges[-1] - edges[0]) / 2)
    body = smooth & (np.abs(cells - level) < near)
    labels, found = pieces(grown(body, 3))
    if not found:
        return []
    main = body & (labels == found[0][0])
    if np.count_nonzero(main) < 0.6 * np.count_nonzero(body):
        return []
    (x, y), (length, breadth), angle = cv2.minAreaRect(cv2.findNonZero(main.view(np.uint8)))
    if breadth > length:
        length, breadth, angle = breadth, length, angle + 90
    if length < max(_SLIMNESS * breadth, _SHORTEST * min(cells.shape)):
        return []
    # Ticks and numerals may take up more of the breadth than the plain body does.
    reach = 1.5 * breadth + 8
    centre = (x + 0.5) * plains.cell_px, (y + 0.5) * plains.cell_px
    size = round(length * plains.cell_px), round(2 * reach * plains.cell_px)
    turn = cv2.getRotationMatrix2D(centre, angle, 1)
    turn[:, 2] += np.array(size) / 2 - centre
    upright = np.asarray(cv2.warpAffine(grey, turn, size, borderValue=np.nan), np.float32)
    at_level = np.abs(upright - level) < near
    shares = at_level.sum(axis=1) / np.maximum(np.isfinite(upright).sum(axis=1), 1)
    shares = cv2.blur(shares[:, None], (1, 3))[:, 0]
    # The ruler goes on while it shows more of its level than the specimen does.
    usual = float(tones.share_near(np.float32(level), np.float32(near)))
    off = np.flatnonzero(shares < min(usual, 0.5) + 0.15)
    first = int(off[off < size[1] // 2].max(initial=-1)) + 1
    last = int(off[off >= size[1] // 2].min(initial=size[1]))
    ruler = np.nan_to_num(upright[first:last], nan=level)
    if len(ruler) < 8 or not has_ticks(ruler, level):
        return []
    # The margin takes in dense ticks, the ruler's shadow, and numerals at its ends.
    margin = 0.3 * len(ruler) + 4
    corners = [
        (along, across)
        for along, acrosses in (
            (-2 * margin, (first - margin, last + margin)),
            (size[0] + 2 * margin, (last + margin, first - margin)),
        )
        for across in acrosses
    ]
    outline = cv2.transform(np.array([corners]), cv2.invertAffineTransform(turn))
    covered = np.zeros(grey.shape, np.uint8)
    cv2.fillPoly(covered, [outline.round().astype(np.int32)], 1)
    return [intrusion_at("ruler", covered.view(bool))]
