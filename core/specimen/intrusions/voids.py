"""The shapes and edges of empty areas, on the coarse map of a picture.

`distances` are those of each cell from the empty area's level.
"""

import cv2
import numpy as np

from texture_scale.image.shapes import grown, pieces, pixels_of
from texture_scale.image.tones import quantile
from texture_scale.types import Grey, Mask

# Shares of the side: the least length of a field's rim, its least radius, and its widest blur.
_SHORTEST_RIM, _SMALLEST_RADIUS, _WIDEST_RIM = 0.8, 0.2, 0.07
# This share of a circle's rim lies within so many cells of it, plus a share of its radius.
_ON_CIRCLE, _SLACK_CELLS, _SLACK_SHARE = 0.8, 0.8, 0.008
# The mean direction of the rim from the centre is this long for an arc of 145°. Shorter arcs may
# be the edge of some round object.
_ONE_SIDED = 0.75
_MOST_CORNERS = 24
# One cell beyond an abrupt edge, the specimen has regained this share of its distance.
_ABRUPT = 0.55
# Specimen that is narrower than twice this many cells is slender.
_STOUT_CELLS = 4
# A soft rim ends where a further cell gains less than this share of the specimen's spread.
_SETTLED = 0.15


def is_circle(field: Mask) -> bool:
    """Whether the edge of `field`, away from the picture's own, is much of one large circle."""
    side, rim = min(field.shape), np.argwhere(field & ~grown(field, -1))
    if len(rim) < _SHORTEST_RIM * side:
        return False
    rows, columns = rim[:: len(rim) // 200 + 1].T
    terms, kept = np.column_stack([2 * rows, 2 * columns, np.ones(len(rows))]), rows >= 0
    for _ in range(3):
        y, x, rest = np.linalg.lstsq(terms[kept], (rows**2 + columns**2)[kept])[0]
        radius = np.sqrt(max(rest + y**2 + x**2, 0))
        errors = np.abs(np.hypot(rows - y, columns - x) - radius)
        misfit = quantile(errors, _ON_CIRCLE)
        kept = errors <= misfit
    around = np.abs(np.mean(np.exp(1j * np.arctan2(rows - y, columns - x)))) < _ONE_SIDED
    sized = _SMALLEST_RADIUS * side < radius < max(field.shape)
    return bool(around and sized and misfit < _SLACK_CELLS + _SLACK_SHARE * radius)


def is_square_cut(void: Mask) -> bool:
    """Whether it is stout, and its outline a few level and upright lines, as round whole tiles."""
    outlines, _ = cv2.findContours(void.view(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
    corners = [cv2.approxPolyDP(outline, 2, closed=True)[:, 0] for outline in outlines]
    steps = np.abs(np.vstack([points - np.roll(points, 1, axis=0) for points in corners]))
    straight = steps.max(axis=1) >= 8 * steps.min(axis=1).clip(1)
    stout = np.count_nonzero(grown(void, 1 - _STOUT_CELLS)) > np.count_nonzero(void) / 3
    square = steps[straight].sum() > 0.85 * steps.sum()
    return bool(stout and square and len(steps) <= _MOST_CORNERS)


def is_abrupt(void: Mask, distances: Grey) -> bool:
    """An overexposed area fades into the specimen instead."""
    ring, beyond = grown(void, 2) & ~grown(void, 1), ~grown(void, 3)
    return bool(beyond.any() and distances[ring].mean() > _ABRUPT * distances[beyond].mean())


def is_one_solid(rest: Mask) -> bool:
    """Whether it is nearly all one piece, and mostly stout."""
    area = np.count_nonzero(rest)
    stout = np.count_nonzero(grown(grown(rest, -_STOUT_CELLS), _STOUT_CELLS)) > 0.7 * area
    return bool(stout and pieces(rest)[1][0].area > 0.9 * area)


def breadth(pixels: Mask) -> float:
    """Half the side of the largest square that fits."""
    return float(cv2.distanceTransform(np.pad(pixels, 1).view(np.uint8), cv2.DIST_C, 3).max())


def with_rim(void: Mask, distances: Grey) -> Mask:
    """Grown over the cells that are partly empty, or dimmed by a soft edge."""
    widest = int(_WIDEST_RIM * min(void.shape))
    inner = np.sort(distances[~grown(void, widest // 2)][::3])
    if not inner.size:
        return grown(void, 1)
    # Slivers, as at the tip of a wedge, show only in being nearer the level than any specimen is.
    nearest, usual, upper = inner[np.array([3, 50, 84]) * inner.size // 100]
    spread = upper - usual
    labels, parts = pieces(void | (distances < max(nearest - 2 * spread, 0.4 * nearest)))
    joined = np.unique(labels[void]).tolist()
    void = pixels_of(labels, [part for part in parts if part.label in joined])
    rings = cv2.distanceTransform((~void).view(np.uint8), cv2.DIST_L2, 3).round().astype(np.intp)
    means = np.bincount(rings.ravel(), distances.ravel()) / np.bincount(rings.ravel()).clip(1)
    means = means[: widest + 2]
    settled = (np.diff(means) < _SETTLED * spread) & (means[:-1] > 0.7 * means.max())
    rim = int(settled.argmax()) - 1 if settled.any() else widest
    return np.asarray(rings <= max(rim, 1))
