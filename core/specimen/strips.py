"""Information bars, borders and rulers that run the whole length of a side.

Each line of such a strip is mostly one level, which lines in the middle of the picture are not.
The plain lines of stripes, or of the background between sparse cells, recur in the middle.
"""

from functools import lru_cache

import cv2
import numpy as np

from texture_scale.image.box import Box
from texture_scale.specimen.intrusion import MARGIN, Intrusion, Tones, intrusion_at
from texture_scale.specimen.rulers import has_ticks
from texture_scale.types import Grey, Indices

_SAMPLES = 128
# How far a level may vary, as a share of the contrast: drawn, compressed or photographed.
_TOLERANCES = np.array([0.002, 0.03, 0.1], np.float32)[:, None]
# A line counts for a strip if this much more of it is at one level than in the middle.
_PLAINER_BY = 0.25
# Some line near the edge is at least this plain, by tolerance.
_PLAIN_LINE = np.array([0.6, 0.6, 0.85])[:, None]
# Some bars float a few rows from the edge, so lines are first tried at these depths.
_FIRST_DEPTHS = np.array([0, 0.003, 0.008, 0.016, 0.03, 0.05])
# JPEG disturbs up to a block's worth of lines at a strip's inner edge.
_RINGING_PX = 8
_SHALLOWEST_BAR_PX = 12
# Deeper wedges show on the coarse map of plain areas.
_DEEPEST_SLIVER = 0.06
_FOREIGN = 0.01


def find_strips(grey: Grey, tones: Tones) -> list[Intrusion]:
    """The strips along the sides of `grey`, outermost first."""
    found: list[Intrusion] = []
    box = Box(0, 0, *grey.shape)
    while strips := [s for axis in (0, 1) for s in _strips_along(grey, box, axis, tones)]:
        found += strips
        for strip in strips:
            box = without(box, strip.box)
        if box.area < (1 - 2 * MARGIN) ** 2 * grey.size:
            break
    return found


def without(box: Box, strip: Box) -> Box:
    """What is left of `box` beside a strip that runs its whole length, or else all of it."""
    top, left, bottom, right = strip.within(box)
    if (left, right) == (box.left, box.right) and top < bottom:
        upper = top - box.top < box.bottom - bottom
        return box._replace(top=bottom) if upper else box._replace(bottom=top)
    if (top, bottom) == (box.top, box.bottom) and left < right:
        first = left - box.left < box.right - right
        return box._replace(left=right) if first else box._replace(right=left)
    return box


def _strips_along(grey: Grey, box: Box, axis: int, tones: Tones) -> list[Intrusion]:
    lines = grey[box.slices].T if axis else grey[box.slices]
    count, places = len(lines), _places(lines.shape[1])
    depths = (count * _FIRST_DEPTHS).astype(int)
    middle = np.linspace(MARGIN * count, (1 - MARGIN) * count - 1, 9).astype(int)
    tried = np.concatenate([depths, count - 1 - depths, middle])
    *_, shares, excess = _plainness(lines[tried[:, None], places], tones)
    typical = np.sort(excess[:, -len(middle) :])[:, len(middle) // 2, None].clip(max=0.4)
    promising = (excess - typical > 1.5 * _PLAINER_BY) & (shares > _PLAIN_LINE)
    found = []
    for far in np.flatnonzero(promising[:, : -len(middle)].any(axis=0).reshape(2, -1).any(axis=1)):
        if strip := _strip(lines[::-1] if far else lines, tones):
            kind, depth = strip
            edges = list(box)
            edges[axis + 2 * (1 - far)] = box[axis + 2] - depth if far else box[axis] + depth
            found.append(Intrusion(kind, Box(*edges)))
    return found


@lru_cache(maxsize=32)
def _places(length: int) -> Indices:
    """Where a line is sampled: unevenly, to beat against no pattern, and alike from both ends."""
    half = (np.arange(_SAMPLES // 2) * (5**0.5 - 1) / 2 % 1 * length / 2).astype(np.intp)
    return np.sort(np.concatenate([half, length - 1 - half]))


def _plainness(lines: Grey, tones: Tones) -> tuple[Grey, Grey, Grey, Grey]:
    """Each line's level, then by tolerance: its width, the share within it, and the excess."""
    ordered = np.sort(lines, axis=1)
    levels = (ordered[:, _SAMPLES // 2 - 1] + ordered[:, _SAMPLES // 2]) / 2
    widths = _TOLERANCES * np.maximum(tones.span, np.abs(levels - tones.median))
    near = np.abs(ordered - levels[:, None]) <= widths[..., None]
    shares = near.sum(axis=2, dtype=np.float32) / _SAMPLES
    return levels, widths, shares, shares - tones.share_near(levels, widths)


def _strip(lines: Grey, tones: Tones) -> tuple[str, int] | None:
    """The kind and depth of a strip that starts at the first line."""
    reach = int(MARGIN * len(lines))
    inner = np.arange(reach, len(lines) - reach, max(1, len(lines) // 320))
    sampled = lines[np.r_[:reach, inner][:, None], _places(lines.shape[1])]
    levels, widths, shares, excess = _plainness(sampled, tones)
    found = []
    for width, share, gain, tolerance in zip(widths, shares, excess, _TOLERANCES, strict=True):
        alike = np.abs(levels[:reach, None] - levels[reach:]) <= width[:reach, None]
        recurring = (alike * share[reach:]).max(axis=1)
        score = np.cumsum(np.minimum(gain[:reach], share[:reach] - recurring) - _PLAINER_BY)
        depth = int(score.argmax()) + 1
        if score.max() < 0.3 or depth > reach - 2:
            continue
        level = float(np.sort(levels[:depth])[depth // 2])
        near = float(width[:depth].max())
        ink = np.abs(sampled[:depth] - levels[:depth, None]) > max(3 * near, 0.25 * tones.span)
        lettered = _is_lettered(ink)
        photographed = bool(tolerance == _TOLERANCES[-1])
        # Without lettering, a plain strip beside other plain lines is one more stripe.
        if not lettered and (photographed or np.median(share[reach:]) > 0.9):
            continue
        if share[:depth].mean() < (0.55 if lettered else 0.8):
            continue
        # A looser tolerance may carry a strip further, but not on into a plain specimen.
        if found and depth > found[0][1] + _RINGING_PX:
            first = float(np.median(levels[: found[0][1]]))
            if abs(float(np.median(levels[found[0][1] : depth])) - first) > widths[1].min():
                continue
        edge = _edge(sampled, depth, float(levels[depth - 1]), near, 0.3 if photographed else 0.66)
        if edge and not lettered:
            found.append(("border", edge))
        elif edge and edge >= _SHALLOWEST_BAR_PX:
            if has_ticks(lines[:edge], level):
                found.append(("ruler", edge))
            elif np.mean(share[:depth] > 0.93) > 0.15:
                found.append(("information_bar", edge))
    return max(found, key=lambda strip: strip[1], default=None)


def _is_lettered(ink: np.typing.NDArray[np.bool_]) -> bool:
    """Whether marks stand in several places along the strip, and in several of its lines."""
    places = ink.sum(axis=0) > 1
    return bool(np.count_nonzero(places[1:] > places[:-1]) >= 3)


def _edge(lines: Grey, depth: int, level: float, near: float, still: float) -> int | None:
    """Where the specimen starts, if it does so abruptly and along most of the strip."""
    distances = np.abs(lines[depth - 1 : depth + 2 * _RINGING_PX] - level)
    typical = np.sort(distances, axis=1)[:, int(still * _SAMPLES)]
    settled = np.median(typical[_RINGING_PX:])
    start = int(np.argmax(typical >= 0.7 * settled))
    before = typical[max(0, start - 3)]
    if settled <= near or start > _RINGING_PX or before > 0.35 * settled:
        return None
    return depth - 1 + start if start else None


def find_slivers(grey: Grey, tones: Tones) -> list[Intrusion]:
    """Thin wedges of one foreign level along part of a side, as a slight rotation leaves."""
    found = []
    for turns in range(4):
        lines = np.rot90(grey, turns)
        edge = np.sort(lines[0])
        level = max(
            edge[edge.size // 8], edge[-1 - edge.size // 8], key=lambda v: abs(v - tones.median)
        )
        contrast = abs(level - tones.median)
        if not contrast or tones.share_near(level, 0.25 * contrast) > _FOREIGN:
            continue
        distances = np.abs(lines[: int(_DEEPEST_SLIVER * len(lines)) + 2] - level) / contrast
        empty = distances[0] < 0.08
        if np.count_nonzero(empty[1:] != empty[:-1]) > 8 or empty.mean() < 1 / 8:
            continue
        depths = np.logical_and.accumulate(distances < 0.6).sum(axis=0)
        soft = np.logical_and.accumulate(distances < 0.15).sum(axis=0) < depths - 3
        if np.mean(depths[empty] == len(distances)) < 0.1 and np.mean(soft[empty]) < 0.3:
            # The tip goes on, thinner than a pixel, along the rest of the side.
            depths = cv2.medianBlur(depths.astype(np.uint8)[None], 21) + 3
            covered = np.zeros(grey.shape, bool)
            np.rot90(covered, turns)[: len(distances)] = np.arange(len(distances))[:, None] < depths
            found.append(intrusion_at("border", covered))
    return found
