"""A ruler that lies on or beside the specimen, at any angle."""

from itertools import islice
from typing import NamedTuple

import cv2
import numpy as np

from texture_scale.image.tones import quantile, sample_of
from texture_scale.specimen.intrusions.intrusion import Intrusion, intrusion_at
from texture_scale.specimen.plains import Plains
from texture_scale.types import Grey

_FEWEST_TICKS = 10
# The plain body is this much longer than wide, and this share of the picture's shorter side.
_SLIMNESS = 2.5
_SHORTEST = 0.3
_BROADEST = 0.3
# From cell to cell, it changes by less than this share of the picture's range.
_PLAIN = 0.05


class _Body(NamedTuple):
    x: float
    y: float
    length: float
    breadth: float
    angle_deg: float
    level: float


def has_ticks(lines: Grey, level: float) -> bool:
    """Whether some lines cross evenly spaced marks for most of their length."""
    lines = lines[:: max(1, len(lines) // 48)]
    distances = np.abs(lines - level)
    marks = distances > 0.5 * quantile(distances, 0.98)
    starts = marks[:, 1:] > marks[:, :-1]
    even = 0
    for line in starts[(starts.sum(axis=1) >= _FEWEST_TICKS) & (marks.mean(axis=1) < 0.55)]:
        gaps = np.sort(np.diff(np.flatnonzero(line)))
        usual = gaps[len(gaps) // 2]
        even += gaps[np.abs(gaps - usual) <= 1 + 0.1 * usual].sum() > 0.55 * len(line)
    return even >= 2


def find_rulers(grey: Grey, plains: Plains) -> list[Intrusion]:
    """A long, plain body with ticks along it. More than two or three such are a pattern."""
    # The median wipes out numerals, and leaves edges as they are.
    low, high, _, _ = cv2.minMaxLoc(plains.cells)
    gain = 255 / (high - low or 1)
    wiped = cv2.medianBlur(cv2.convertScaleAbs(plains.cells - np.float32(low), alpha=gain), 5)
    span = float(np.ptp(wiped))
    plain = cv2.morphologyEx(wiped, cv2.MORPH_GRADIENT, None) < _PLAIN * span
    plain = cv2.erode(plain.view(np.uint8), np.ones((2, 2), np.uint8))
    outlines, _ = cv2.findContours(plain, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
    shortest, bodies = _SHORTEST * min(plain.shape), []
    for outline in outlines:
        if max(cv2.boundingRect(outline)[2:]) > 0.7 * shortest:
            centre, (length, breadth), angle = cv2.minAreaRect(outline)
            if breadth > length:
                length, breadth, angle = breadth, length, angle + 90
            filled = -cv2.contourArea(outline, oriented=True) >= 0.45 * length * breadth
            if filled and length > max(_SLIMNESS * breadth, shortest):
                level = low + float(wiped[outline[:, 0, 1], outline[:, 0, 0]].mean()) / gain
                x, y = (np.array(centre) + 0.5) * plains.cell_px
                size = np.array([length + 3, breadth + 3]) * plains.cell_px
                bodies.append(_Body(x, y, *size, angle, level))
    near = 2 * _PLAIN * span / gain
    lone = [b for b in bodies if sum(abs(b.level - o.level) < near for o in bodies) <= 2]
    lone.sort(key=lambda body: -body.length * body.breadth)
    rulers = (_ruler_round(body, grey, near) for body in lone[:3])
    return list(islice(filter(None, rulers), 2))


def _ruler_round(body: _Body, grey: Grey, near: float) -> Intrusion | None:
    usual = float(np.mean(np.abs(sample_of(grey) - body.level) < near))
    if usual > 0.5:
        return None
    # Ticks may take up more of the breadth than the plain body does.
    reach = round(1.5 * body.breadth + 0.03 * min(grey.shape))
    size = round(body.length), 2 * reach
    turn = cv2.getRotationMatrix2D((body.x, body.y), body.angle_deg, 1)
    turn[:, 2] += size[0] / 2 - body.x, reach - body.y
    upright = cv2.warpAffine(grey, turn, size, flags=cv2.INTER_NEAREST, borderValue=np.nan)
    upright = np.asarray(upright, np.float32)
    seen = np.count_nonzero(np.isfinite(upright), axis=1)
    shares = np.count_nonzero(np.abs(upright - body.level) < near, axis=1) / seen.clip(1)
    # The ruler goes on while its level shows between the ticks, and well above the specimen's.
    off = np.flatnonzero((shares < min(0.6 * usual + 0.12, 0.4)) | (seen < size[0] / 4))
    first = int(off[off < reach].max(initial=-1)) + 1
    last = int(off[off >= reach].min(initial=2 * reach))
    ruler = np.nan_to_num(upright[first:last], nan=body.level)
    if not 8 <= len(ruler) < _BROADEST * min(grey.shape) or not has_ticks(ruler, body.level):
        return None
    # The margin takes in dense ticks, the ruler's shadow, and numerals at its ends.
    margin = 0.15 * len(ruler) + 4
    left, top, right, bottom = -4 * margin, first - margin, size[0] + 4 * margin, last + margin
    corners = np.array([[(left, top), (right, top), (right, bottom), (left, bottom)]])
    outline = cv2.transform(corners, cv2.invertAffineTransform(turn)).round().astype(np.int32)
    covered = cv2.fillPoly(np.zeros(grey.shape, np.uint8), [outline], 1)
    return intrusion_at("ruler", covered > 0)
