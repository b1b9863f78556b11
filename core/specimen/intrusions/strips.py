"""Information bars, borders and rulers that run the whole length of a side.

Each line of such a strip is mostly one level, which lines in the middle of the picture are not.
The plain lines of stripes, or of the background between sparse cells, recur in the middle.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from texture_scale.image.box import Box
from texture_scale.image.tones import quantile
from texture_scale.specimen.intrusions.intrusion import Intrusion
from texture_scale.specimen.intrusions.middle import MARGIN, Tones
from texture_scale.specimen.intrusions.rulers import has_ticks
from texture_scale.specimen.intrusions.seams import SHALLOWEST_BAR_PX, seam_depths
from texture_scale.types import Grey, Indices, Mask

_SAMPLES = 128
# How far a level may vary, as a share of the contrast, if it is drawn, compressed or photographed.
_TOLERANCES = np.array([0.002, 0.03, 0.1], np.float32)[:, None]
_PHOTOGRAPHED = 2
# A line counts for a strip if this much more of it is at one level than in the middle.
_PLAINER_BY = 0.25
# Some bars float a few rows from the edge. A side is searched if a line at one of these depths
# is as plain as this, for one of the tolerances.
_FIRST_DEPTHS = np.array([0, 0.003, 0.008, 0.016, 0.03, 0.05])
_PROMISING = np.array([0.6, 0.6, 0.85])[:, None]
# The share at one level: of a line with nothing on it, of a border, and of a lettered bar.
_BARE_LINE, _BARE_STRIP, _LETTERED_STRIP = 0.92, 0.8, 0.55
# JPEG disturbs up to a block's worth of lines at a strip's inner edge.
_RINGING_PX = 8


class _Plainness(NamedTuple):
    """Each line's median `levels`. Then, with a row for each tolerance: its `widths` in grey
    values, the `shares` of each line within it, and their `excess` over the middle's."""

    levels: Grey
    widths: Grey
    shares: Grey
    excess: Grey


def find_strips(grey: Grey, tones: Tones) -> list[Intrusion]:
    """The strips along the sides of `grey`, outermost first."""
    found: list[Intrusion] = []
    box = Box(0, 0, *grey.shape)
    while box.area > (1 - 2 * MARGIN) ** 2 * grey.size:
        strips = [strip for axis in (0, 1) for strip in _strips_along(grey, box, axis, tones)]
        if not strips:
            break
        found += strips
        for strip in strips:
            box = box.beside(strip.box)
    return found


def _strips_along(grey: Grey, box: Box, axis: int, tones: Tones) -> list[Intrusion]:
    """The strips of rows (`axis` 0) or columns at the two ends of `box`."""
    lines = grey[box.slices].T if axis else grey[box.slices]
    found = []
    ends = zip(_promising_ends(lines, tones), seam_depths(lines, tones), strict=True)
    for far, (promising, seam) in enumerate(ends):
        strip = _strip(lines[::-1] if far else lines, tones) if promising else None
        if seam and (strip is None or strip[1] < seam - _RINGING_PX):
            strip = "information_bar", seam
        if strip:
            kind, depth = strip
            edges = list(box)
            edges[axis + 2 * (1 - far)] = box[axis + 2] - depth if far else box[axis] + depth
            found.append(Intrusion(kind, Box(*edges)))
    return found


def _promising_ends(lines: Grey, tones: Tones) -> list[bool]:
    """A quick look at a few lines, which dismisses most pictures."""
    depths = (len(lines) * _FIRST_DEPTHS).astype(int)
    middle = (len(lines) * (MARGIN + (1 - 2 * MARGIN) / 9 * np.arange(9))).astype(int)
    tried = np.concatenate([depths, len(lines) - 1 - depths, middle])
    _, _, shares, excess = _plainness(lines[tried[:, None], _places(lines.shape[1])], tones)
    usual = np.sort(excess[:, -len(middle) :])[:, len(middle) // 2, None]
    plain = (excess - np.minimum(usual, 0.4) > 1.5 * _PLAINER_BY) & (shares > _PROMISING)
    return [bool(end.any()) for end in np.hsplit(plain[:, : -len(middle)], 2)]


@lru_cache(maxsize=32)
def _places(length: int) -> Indices:
    """Where a line is sampled: unevenly, to beat against no pattern, and alike from both ends."""
    golden = (5**0.5 - 1) / 2
    half = (np.arange(_SAMPLES // 2) * golden % 1 * length / 2).astype(np.intp)
    return np.sort(np.concatenate([half, length - 1 - half]))


def _plainness(lines: Grey, tones: Tones) -> _Plainness:
    ordered = np.sort(lines, axis=1)
    levels = (ordered[:, _SAMPLES // 2 - 1] + ordered[:, _SAMPLES // 2]) / 2
    widths = _TOLERANCES * np.maximum(tones.span, np.abs(levels - tones.median))
    near = np.abs(ordered - levels[:, None]) <= widths[..., None]
    shares = near.view(np.uint8).sum(axis=2, dtype=np.uint8) / np.float32(_SAMPLES)
    return _Plainness(levels, widths, shares, shares - tones.share_near(levels, widths))


def _strip(lines: Grey, tones: Tones) -> tuple[str, int] | None:
    """The kind and depth of a strip that starts at the first line."""
    reach = int(MARGIN * len(lines))
    middle = np.arange(reach, len(lines) - reach, max(1, len(lines) // 320))
    sampled = lines[np.r_[:reach, middle][:, None], _places(lines.shape[1])]
    plainness = levels, widths, _, _ = _plainness(sampled, tones)
    best: tuple[str, int] | None = None
    for tolerance in range(len(_TOLERANCES)):
        for depth in _depths(plainness, tolerance, reach):
            # A looser tolerance may carry a strip further, but not on into a plain specimen.
            if best and depth > best[1] + _RINGING_PX:
                change = quantile(levels[best[1] : depth], 0.5) - quantile(levels[: best[1]], 0.5)
                if abs(change) > widths[1].min():
                    continue
            strip = _judged(lines, sampled, plainness, tolerance, depth, tones)
            if strip and (best is None or strip[1] > best[1]):
                best = strip
    return best


def _depths(plainness: _Plainness, tolerance: int, reach: int) -> list[int]:
    """Where the plain lines end, and where those at the strip's main level do."""
    levels, width, share = (
        plainness.levels,
        plainness.widths[tolerance],
        plainness.shares[tolerance],
    )
    alike = np.abs(levels[:reach, None] - levels[reach:]) <= width[:reach, None]
    recurring = (alike * share[reach:]).max(axis=1)
    excess = np.minimum(plainness.excess[tolerance, :reach], share[:reach] - recurring)
    score = np.cumsum(excess - _PLAINER_BY)
    depth = int(score.argmax()) + 1
    if score.max() < _PLAINER_BY or depth > reach - 2:
        return []
    main = np.abs(levels[:depth] - quantile(levels[:depth], 0.5)) <= width[:depth]
    return sorted({depth, int(np.flatnonzero(main)[-1]) + 1})


def _judged(
    lines: Grey, sampled: Grey, plainness: _Plainness, tolerance: int, depth: int, tones: Tones
) -> tuple[str, int] | None:
    """The kind and exact depth of the strip, if the first `depth` lines are one."""
    levels, share = plainness.levels[:depth], plainness.shares[tolerance]
    near = float(plainness.widths[tolerance, :depth].max())
    lettered = _is_lettered(
        np.abs(sampled[:depth] - levels[:, None]) > max(3 * near, tones.span / 4)
    )
    # Without lettering, a plain strip beside other plain lines is one more stripe.
    if not lettered and (tolerance == _PHOTOGRAPHED or quantile(share[depth:], 0.5) > _BARE_LINE):
        return None
    if share[:depth].mean() < (_LETTERED_STRIP if lettered else _BARE_STRIP):
        return None
    changing = 0.7 if tolerance == _PHOTOGRAPHED else 1 / 3
    edge = _edge(sampled[depth - 1 :], float(levels[-1]), near, changing)
    if edge is None:
        return None
    ends_bare = share[max(0, depth - 3) : depth].max() > _BARE_STRIP
    depth += edge - 1
    if not lettered:
        return "border", depth
    if depth < SHALLOWEST_BAR_PX:
        return None
    if has_ticks(lines[:depth], quantile(levels, 0.5)):
        return "ruler", depth
    bare = ends_bare and quantile(share[:depth], 0.85) > _BARE_LINE
    return ("information_bar", depth) if bare else None


def _is_lettered(ink: Mask) -> bool:
    """Whether marks stand in several places along a strip, and in several of its lines."""
    places = ink.sum(axis=0) > 1
    return bool(np.count_nonzero(places[1:] > places[:-1]) >= 3)


def _edge(lines: Grey, level: float, near: float, changing: float) -> int | None:
    """The line at which the `changing` share of the length leaves `level`, if it does at once."""
    distances = np.sort(np.abs(lines[: 2 * _RINGING_PX + 1] - level), axis=1)
    typical = distances[:, int((1 - changing) * _SAMPLES)]
    if len(typical) <= _RINGING_PX or (settled := quantile(typical[_RINGING_PX:], 0.5)) <= near:
        return None
    start = int(np.argmax(typical >= 0.7 * settled))
    abrupt = 0 < start <= _RINGING_PX and typical[max(0, start - 3)] <= 0.35 * settled
    return start if abrupt else None
