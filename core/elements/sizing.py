"""From a picture to its element size, populations, interval and circles."""

import math
from dataclasses import replace

import cv2
import numpy as np

from texture_scale.elements.interval import interval, sampling_error
from texture_scale.elements.network import COARSEST_STRIDE
from texture_scale.elements.populations import split_populations
from texture_scale.elements.result import Circle, Elements, Population
from texture_scale.elements.survey import survey
from texture_scale.elements.votes import Votes
from texture_scale.result import Caution
from texture_scale.types import Grey, Mask

_LEAST_COUNT = 5
# Nor may one or two elements hold most of the area.
_LEAST_EFFECTIVE_COUNT = 3
# The votes' mean chance. It parts generated textures with elements from those without.
_LEAST_CHANCE = 0.7
# Elements of a few pixels need more. Set on photographs of cloth, sand, and gravel bedded in sand.
_TINY_PX = (9, 13)
_TINY_CHANCE = (0.74, 0.82)
_MOST_CIRCLES = 300
_LEAST_CENTRALITY = 0.25
_MOST_OVERLAP = 0.25

_NO_ELEMENTS = Caution(
    "no_elements",
    "No separate cells, grains, particles or pores were found, so there is no element size. "
    "If there are some, image them so that each is at least 8 pixels wide and in focus.",
)
_TOO_FEW = Caution(
    "too_few_elements",
    "Too few whole cells, grains or particles are in view to give their size. "
    "Use a wider view, with at least five of them across it.",
)
_TWO_POPULATIONS = Caution(
    "two_populations",
    "The elements come in two distinct sizes, and the element size is the median of both together. "
    "Quote the size and share of each population instead.",
)


def measure_elements(grey: Grey, valid: Mask | None = None) -> Elements:
    """Size the whole elements in `grey`. Pixels outside `valid` have no effect."""
    valid = np.ones(grey.shape, bool) if valid is None else np.ascontiguousarray(valid)
    left, top, width, height = cv2.boundingRect(valid.view(np.uint8))
    area_px = float(np.count_nonzero(valid))
    if min(width, height) < COARSEST_STRIDE:
        return Elements(area_px, warnings=[_TOO_FEW])
    box = np.s_[top : top + height, left : left + width]
    with np.errstate(under="ignore"):
        seen = _without_grain(survey(grey[box], valid[box]))
        if seen.count < 1 or not _is_convincing(seen):
            return Elements(area_px, warnings=[_NO_ELEMENTS])
        whole = seen.where(_is_whole(seen, valid[box]))
        if whole.count < _LEAST_COUNT:
            return Elements(area_px, warnings=[_TOO_FEW])
        groups = split_populations(whole)
    votes = Votes.joined(groups)
    if votes.effective_count < _LEAST_EFFECTIVE_COUNT:
        return Elements(area_px, warnings=[_TOO_FEW])
    size = votes.median_px
    error = sampling_error(votes, size, area_px)
    return Elements(
        measured_area_px=area_px * float(votes.area_px.sum() / votes.mass.sum()),
        size_px=size,
        interval_px=interval(size, error),
        relative_error=error,
        count=round(votes.count),
        populations=[
            Population(group.median_px, float(group.mass.sum() / votes.mass.sum()))
            for group in groups
        ],
        circles=_circles(votes, left, top),
        warnings=[_TWO_POPULATIONS] if len(groups) > 1 else [],
    )


def _is_convincing(votes: Votes) -> bool:
    least = np.interp(votes.median_px, _TINY_PX, (sum(_TINY_CHANCE) / 2, _LEAST_CHANCE))
    return bool(np.average(votes.chance, weights=votes.mass) >= least)


def _without_grain(votes: Votes) -> Votes:
    """Fade out the tiniest elements if they are doubtful as a whole: any fine grain looks so."""
    tiny = np.interp(votes.size_px, _TINY_PX, (1, 0))
    if not tiny.any():
        return votes
    doubt = np.interp(np.average(votes.chance, weights=votes.mass * tiny), _TINY_CHANCE, (1, 0))
    kept = 1 - doubt * tiny
    return replace(votes, area_px=votes.area_px * kept).where(kept > 0)


def _is_whole(votes: Votes, valid: Mask) -> Mask:
    """Whether each vote's element lies inside the specimen. A cut one's size is only a guess."""
    x, y, radius = votes.x_px, votes.y_px, votes.size_px / 2
    whole = np.minimum.reduce([x, y, valid.shape[1] - x, valid.shape[0] - y]) > radius
    if not valid.all():
        angles = np.arange(8)[:, None] * math.pi / 4
        rows, columns = (
            (y + radius * np.sin(angles))[:, whole],
            (x + radius * np.cos(angles))[:, whole],
        )
        whole[whole] = valid[rows.astype(int), columns.astype(int)].all(axis=0)
    return np.asarray(whole)


def _circles(votes: Votes, left: int, top: int) -> list[Circle]:
    """The surest votes from the middles of elements, one for each."""
    scores = votes.centrality
    best = np.argsort(-scores)[: 3 * _MOST_CIRCLES]
    x, y, size = votes.x_px[best] + left, votes.y_px[best] + top, votes.size_px[best]
    boxes = np.column_stack([x - size / 2, y - size / 2, size, size])
    kept = cv2.dnn.NMSBoxes(boxes.tolist(), scores[best].tolist(), _LEAST_CENTRALITY, _MOST_OVERLAP)
    return [Circle(float(x[n]), float(y[n]), float(size[n])) for n in kept[:_MOST_CIRCLES]]
