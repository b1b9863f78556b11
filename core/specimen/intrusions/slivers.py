"""Thin wedges of one foreign level along part of a side, as a slight rotation leaves."""

import cv2
import numpy as np

from texture_scale.image.tones import quantile
from texture_scale.specimen.intrusions.intrusion import Intrusion, intrusion_at
from texture_scale.specimen.intrusions.middle import Tones
from texture_scale.types import Grey, Samples

# Shares of the side. Deeper wedges show on the coarse map of plain areas.
_SHORTEST, _DEEPEST = 1 / 8, 0.06
_MOST_STRETCHES = 4
# No more of the specimen than this comes near the wedge's level.
_FOREIGN = 0.01
# JPEG moves that level by up to this share of its contrast.
_EMPTY = 0.08
# The tip goes on, thinner than a pixel, along the rest of the side.
_MARGIN_PX = 3


def find_slivers(grey: Grey, tones: Tones) -> list[Intrusion]:
    found = []
    for turns, lines in enumerate((grey, grey.T[::-1], grey[::-1, ::-1], grey.T[:, ::-1])):
        if (depths := _depths(lines, tones)) is not None:
            covered = np.zeros(grey.shape, bool)
            rows = np.arange(depths.max())[:, None]
            np.rot90(covered, turns)[: len(rows)] = rows < depths
            found.append(intrusion_at("border", covered))
    return found


def _depths(lines: Grey, tones: Tones) -> Samples | None:
    """How far a wedge reaches in from the first line, at each place along it."""
    edge = np.sort(lines[0])
    dark, light = edge[int(_SHORTEST * edge.size)], edge[-1 - int(_SHORTEST * edge.size)]
    level = float(dark if tones.median - dark > light - tones.median else light)
    contrast = abs(level - tones.median)
    if not contrast or tones.share_near(level, _EMPTY * contrast) > _FOREIGN:
        return None
    # 0 is the wedge's level, and 1 the specimen's.
    fading = np.abs(lines[: int(_DEEPEST * len(lines)) + 2] - level) / contrast
    empty = fading[0] < _EMPTY
    if np.count_nonzero(empty[1:] > empty[:-1]) > _MOST_STRETCHES or empty.mean() < _SHORTEST:
        return None
    pure, depths = (np.logical_and.accumulate(fading < limit).sum(axis=0) for limit in (0.15, 0.6))
    # A vignette fades in, and a shadow goes deeper.
    if np.mean((pure < depths - 3)[empty]) > 0.3 or np.mean(depths[empty] == len(fading)) > 0.1:
        return None
    # At its ends the line may run along the next side's wedge.
    deepest = min(1.5 * quantile(depths, 0.95), 255)
    smooth = cv2.medianBlur(depths.clip(max=deepest).astype(np.uint8)[None], 21)
    return np.asarray(smooth, np.intp) + _MARGIN_PX
