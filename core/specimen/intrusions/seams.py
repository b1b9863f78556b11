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
# In small print, this share of neighbouring pixels differ by this share of its contrast.
_PRINTED, _CRISP = 0.005, 0.45


def seam_depths(lines: Grey, tones: Tones) -> list[int]:
    """The depth of such a bar at the first lines and at the last, or 0."""
    means = lines @ np.full(lines.shape[1], 1 / lines.shape[1], np.float32)
    first, last = _depth(lines, means, tones), _depth(lines[::-1], means[::-1], tones)
    if not (first or last):
        return [0, 0]
    marks = [mark.box for mark in find_marks(np.ascontiguousarray(lines), None, tones)]
    words = [box for box in marks if 6 < box.shape[0] < box.shape[1] / _WORD]
    if first and not any(word.bottom <= first for word in words):
        first *= _is_panel(lines, first)
    if last and not any(word.top >= len(lines) - last for word in words):
        last *= _is_panel(lines[::-1], last)
    return [first, last]


def _is_panel(lines: Grey, depth: int) -> bool:
    """Whether the first lines are small print on a smooth ground."""
    inside, beyond = (
        np.abs(np.diff(part)) for part in (lines[: depth - 2], lines[depth : 2 * depth])
    )
    contrast = np.ptp(lines[: depth - 2])
    smooth = quantile(inside, 0.5) < quantile(beyond, 0.5) / 3
    return bool(smooth and np.mean(inside > _CRISP * contrast) > _PRINTED)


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
