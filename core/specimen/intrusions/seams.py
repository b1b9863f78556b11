"""Information bars that are shaded or translucent, and show only by their seam and lettering."""

import numpy as np

from texture_scale.image.tones import quantile
from texture_scale.specimen.intrusions.marks import find_marks
from texture_scale.specimen.intrusions.middle import MARGIN, Tones
from texture_scale.types import Grey

SHALLOWEST_BAR_PX = 12
# The step across a seam, as a share of the specimen's range and of the middle's largest step.
_WEAKEST_STEP = 0.12
_UNIQUENESS = 1.3
# It goes the same way in nearly all of this many stretches.
_STRETCHES = 16
# A line of writing is at least this much longer than it is tall.
_WORD = 2.5
# A drawn ground has less than this share of the specimen's grain.
_SMOOTH = 1 / 3
# In small print, this share of neighbouring pixels differ by this share of its contrast.
_PRINTED, _CRISP = 0.005, 0.45


def seam_depths(lines: Grey, tones: Tones) -> list[int]:
    """The depth of such a bar at the first lines and at the last, or 0."""
    means = lines @ np.full(lines.shape[1], 1 / lines.shape[1], np.float32)
    grain = quantile(_grain(lines[len(lines) // 3 : -len(lines) // 3 : len(lines) // 24 + 1]), 0.2)
    first = _depth(lines, means, tones) or _smooth_depth(lines, grain)
    last = _depth(lines[::-1], means[::-1], tones) or _smooth_depth(lines[::-1], grain)
    if not (first or last):
        return [0, 0]
    marks = [mark.box for mark in find_marks(np.ascontiguousarray(lines), None, tones)]
    words = [box for box in marks if 6 < box.shape[0] < box.shape[1] / _WORD]
    if first and not any(word.bottom <= first for word in words):
        first *= _is_panel(lines, first)
    if last and not any(word.top >= len(lines) - last for word in words):
        last *= _is_panel(lines[::-1], last)
    return [first, last]


def _grain(lines: Grey) -> Grey:
    """Each line's median step from pixel to pixel."""
    steps = np.sort(np.abs(lines[:, 1::5] - lines[:, :-1:5]))
    return steps[:, steps.shape[1] // 2]


def _smooth_depth(lines: Grey, grain: float) -> int:
    """A bar as dark as the specimen has no step, but ends where the specimen's `grain` starts."""
    if _grain(lines[:3]).max() >= _SMOOTH * grain:
        return 0
    grains = _grain(lines[: int(MARGIN * len(lines))])
    depth = int(np.cumsum(_SMOOTH * grain - grains.clip(max=grain)).argmax()) + 1
    ends = (
        SHALLOWEST_BAR_PX <= depth < len(grains) - 4
        and grains[depth + 1 : depth + 4].min() > grain / 2
    )
    return depth if ends else 0


def _is_panel(lines: Grey, depth: int) -> bool:
    """Whether the first lines are small print on a smooth ground."""
    inside, beyond = (
        np.abs(np.diff(part)) for part in (lines[: depth - 2], lines[depth : 2 * depth])
    )
    contrast = np.ptp(lines[: depth - 2])
    smooth = quantile(inside, 0.5) < _SMOOTH * quantile(beyond, 0.5)
    # Print leaves some lines bare, where a pattern of crisp shapes would not.
    edges = np.mean(inside > _CRISP * contrast, axis=1)
    return bool(
        smooth and edges.mean() > _PRINTED and quantile(edges, 0.1) < quantile(edges, 0.9) / 2
    )


def _depth(lines: Grey, means: Grey, tones: Tones) -> int:
    reach = int(MARGIN * len(lines))
    steps = means[2:] - means[:-2]
    sizes = np.abs(steps)
    least = max(_WEAKEST_STEP * tones.span, _UNIQUENESS * sizes[reach:-reach].max())
    seams = np.flatnonzero(sizes[SHALLOWEST_BAR_PX:reach] > least) + SHALLOWEST_BAR_PX
    if not seams.size or lines.shape[1] < 4 * _STRETCHES:
        return 0
    # Lettering makes steps too, so the seam is the innermost. It lies just past line `last`.
    last, length = int(seams[-1]), lines.shape[1] // _STRETCHES * _STRETCHES
    across = (lines[last + 2, :length] - lines[last, :length]).reshape(_STRETCHES, -1)
    straight = np.mean(across.mean(axis=1) / steps[last] > 0.25) > 0.8
    step = max(sizes[last], abs(means[last + 2] - means[last - 1]))
    sharp = step > 0.6 * abs(means[last + 5] - means[last - 4])
    return last + 2 if straight and sharp else 0
