"""A ruler that lies on or beside the specimen, at any angle."""

from typing import NamedTuple

import cv2
import numpy as np

from texture_scale.image.box import Box
from texture_scale.image.tones import quantile, sample_of
from texture_scale.specimen.intrusions.intrusion import Intrusion, intrusion_at
from texture_scale.specimen.plains import Plains
from texture_scale.types import Grey, Samples

_FEWEST_TICKS = 10
# Ticks run along this share of a line at least, and cover no more than this of it.
_TICKED, _TICKS_COVER = 0.55, 0.55
# The plain body is this much longer than wide, and this share of the picture's shorter side.
_SLIMNESS = 2.5
_SHORTEST = 0.3
_BROADEST = 0.3
# It fills this much of its rectangle, and its level is no more of the picture than this.
_FILLED, _COMMONEST = 0.45, 0.5
# The margin takes in dense ticks and the ruler's shadow: a share of its breadth, and pixels.
_MARGIN, _MARGIN_PX = 0.15, 4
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
    distances = np.abs(lines[:: max(1, len(lines) // 48)] - level)
    marks = distances > quantile(distances, 0.98) / 2
    starts = marks[:, 1:] > marks[:, :-1]
    even = 0
    for line in starts[(starts.sum(axis=1) >= _FEWEST_TICKS) & (marks.mean(axis=1) < _TICKS_COVER)]:
        gaps = np.diff(np.flatnonzero(line))
        usual = quantile(gaps, 0.5)
        even += gaps[np.abs(gaps - usual) <= 1 + usual / 10].sum() > _TICKED * len(line)
    return even >= 2


def find_rulers(grey: Grey, plains: Plains) -> list[Intrusion]:
    """A long, plain body with ticks along it. More than two such of one level are a pattern."""
    low, high, _, _ = cv2.minMaxLoc(plains.cells)
    gain = 255 / (high - low or 1)
    # The median wipes out numerals, and leaves edges as they are.
    wiped = cv2.medianBlur(cv2.convertScaleAbs(plains.cells - np.float32(low), alpha=gain), 5)
    step = _PLAIN * float(np.ptp(wiped))
    plain = cv2.morphologyEx(wiped, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8)) < step
    cores = cv2.erode(plain.view(np.uint8), np.ones((2, 2), np.uint8))
    shortest, bodies = _SHORTEST * min(cores.shape), []
    for outline in cv2.findContours(cores, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]:
        if max(cv2.boundingRect(outline)[2:]) < shortest / 2**0.5:
            continue
        centre, (length, breadth), angle = cv2.minAreaRect(outline)
        if breadth > length:
            length, breadth, angle = breadth, length, angle + 90
        # The outlines of holes run the other way round.
        filled = -cv2.contourArea(outline, oriented=True) >= _FILLED * length * breadth
        if filled and length > max(_SLIMNESS * breadth, shortest):
            level = low + float(wiped[*outline[:, 0, ::-1].T.astype(np.intp)].mean()) / gain
            # The two filters took three cells off the body.
            x, y, length, breadth = np.array([*centre, length + 3, breadth + 3]) * plains.cell_px
            bodies.append(_Body(x, y, length, breadth, angle, level))
    near = 2 * step / gain
    lone = [b for b in bodies if sum(abs(b.level - other.level) < near for other in bodies) <= 2]
    lone.sort(key=lambda body: -body.length * body.breadth)
    return [ruler for body in lone[:3] if (ruler := _ruler_round(body, grey, near))]


def _ruler_round(body: _Body, grey: Grey, near: float) -> Intrusion | None:
    usual = float(np.mean(np.abs(sample_of(grey) - body.level) < near))
    if usual > _COMMONEST:
        return None

    def extent(lines: Grey, smoothing: int) -> tuple[int, int]:
        """From the middle, the lines that show the body's level well above the specimen's share."""
        seen = np.count_nonzero(np.isfinite(lines), axis=1)
        shares = np.count_nonzero(np.abs(lines - body.level) < near, axis=1) / seen.clip(1)
        shares = np.convolve(shares, np.ones(smoothing) / smoothing, "same")
        off, middle = np.flatnonzero(shares < min(0.6 * usual + 0.12, 0.4)), len(lines) // 2
        return off[off < middle].max(initial=-1) + 1, off[off >= middle].min(initial=len(lines))

    # Ticks may take up more of the breadth than the plain body does.
    across = 3 * body.breadth + 0.06 * min(grey.shape)
    levelled = _levelled(body, grey, body.length, across)[0]
    top, bottom = extent(levelled, 1)
    ruler = np.nan_to_num(levelled[top:bottom], nan=body.level)
    if not 8 <= len(ruler) < _BROADEST * min(grey.shape) or not has_ticks(ruler, body.level):
        return None
    # Large numerals break up the plain body, so the ruler may be longer.
    levelled, turn = _levelled(body, grey, 2 * np.hypot(*grey.shape), across)
    left, right = extent(levelled[top:bottom].T, len(ruler))
    box = Box(top, left, bottom, right).grown(round(_MARGIN * len(ruler)) + _MARGIN_PX)
    corners = [
        (box.left, box.top),
        (box.right, box.top),
        (box.right, box.bottom),
        (box.left, box.bottom),
    ]
    outline = cv2.transform(np.array([corners], float), cv2.invertAffineTransform(turn))
    covered = cv2.fillPoly(np.zeros(grey.shape, np.uint8), [outline.round().astype(np.int32)], 1)
    return intrusion_at("ruler", covered > 0)


def _levelled(body: _Body, grey: Grey, length: float, breadth: float) -> tuple[Grey, Samples]:
    """A rectangle round `body`, turned level and NaN outside the picture, and its transform."""
    turn = cv2.getRotationMatrix2D((body.x, body.y), body.angle_deg, 1)
    turn[:, 2] += np.array([length / 2 - body.x, breadth / 2 - body.y])
    size = round(length), round(breadth)
    levelled = cv2.warpAffine(grey, turn, size, flags=cv2.INTER_NEAREST, borderValue=np.nan)
    return np.asarray(levelled, np.float32), turn
