"""Empty areas: round a circular field or a cut-out, and where a tile is missing.

Dark background is just as empty. It differs in lying between many separate or slender things,
whereas a surround leaves one solid piece of specimen, and meets it abruptly or in a circle.
"""

import cv2
import numpy as np

from texture_scale.specimen.intrusion import (
    Intrusion,
    Tones,
    grown,
    intrusion_at,
    pieces,
    pixels_of,
)
from texture_scale.specimen.plains import Plains
from texture_scale.types import Grey, Mask

# Shares of the picture's area.
_SMALLEST_VOID = 0.003
_SMALLEST_SPECIMEN = 0.03
# More voids than this are pores, gaps or clipped shadows.
_MOST_VOIDS = 8
# How far a soft rim may reach, as a share of the side.
_WIDEST_RIM = 0.07


def find_surround(plains: Plains, tones: Tones) -> list[Intrusion]:
    """Empty areas, in cells."""
    return _filled_in(plains, tones) or _round_field(plains, tones)


def _filled_in(plains: Plains, tones: Tones) -> list[Intrusion]:
    """Areas that software has given one value."""
    cells = plains.cells
    flat = plains.roughness <= 1e-5 * tones.span
    if np.count_nonzero(flat) < _SMALLEST_VOID * cells.size / 2:
        return []
    levels, counts = np.unique(cells[flat], return_counts=True)
    # The specimen's own background may be the largest flat area, but not the one at a corner.
    corners = (0, 0, -1, -1), (0, -1, 0, -1)
    for level in dict.fromkeys([*cells[corners][flat[corners]], levels[counts.argmax()]]):
        distances = np.abs(cells - level)
        void = grown(flat & (distances <= 1e-5 * tones.span), 1)
        labels, voids = pieces(void)
        voids = [piece for piece in voids if piece[1] >= _SMALLEST_VOID * cells.size]
        rest = ~grown(void, 1)
        if not voids or np.count_nonzero(rest & ~flat) < _SMALLEST_SPECIMEN * cells.size:
            continue
        tiles = [piece for piece in voids if piece[1] > 0.93 * piece[2].area]
        outer = [piece for piece in voids if (labels == piece[0])[[0, -1]].any()]
        outer += [piece for piece in voids if (labels == piece[0])[:, [0, -1]].any()]
        if _is_circle(~pixels_of(labels, outer)):
            return [intrusion_at("surround", _with_rim(pixels_of(labels, outer), distances))]
        if np.mean(flat[rest]) > 0.3 or len(tiles) > _MOST_VOIDS:
            continue
        alone = len(voids) <= _MOST_VOIDS and pixels_of(labels, voids).sum() > 0.9 * void.sum()
        chosen = voids if alone else tiles
        empty = pixels_of(labels, chosen)
        if chosen and _is_abrupt(empty, distances) and _is_one_solid(~grown(empty, 1), void):
            if chosen == tiles:
                areas = [_with_rim(labels == label, distances) for label, _, _ in tiles]
                return [intrusion_at("missing", area) for area in areas]
            return [intrusion_at("surround", _with_rim(empty, distances))]
    return []


def _round_field(plains: Plains, tones: Tones) -> list[Intrusion]:
    """The noisy dark round an eyepiece's field, or the plain ground round a dish."""
    corners = (1, 1, -2, -2), (1, -2, 1, -2)
    levels = plains.cells[corners]
    level = float(levels[np.abs(levels - tones.median).argsort()[2]])
    contrast = abs(level - tones.median)
    plain = (plains.roughness[corners] < 0.15 * contrast) & (abs(levels - level) < 0.15 * contrast)
    if np.count_nonzero(plain) < 2:
        return []
    distances = np.abs(plains.cells - level)
    empty = (distances < 0.3 * contrast) & (plains.roughness < 0.2 * contrast)
    labels, voids = pieces(empty)
    void = pixels_of(labels, [piece for piece in voids if piece[0] in labels[corners][plain]])
    _, parts = found = pieces(~void)
    if not parts or not void.any():
        return []
    hull = np.zeros(void.shape, np.uint8)
    points = cv2.findNonZero((found[0] == parts[0][0]).view(np.uint8))
    cv2.fillConvexPoly(hull, cv2.convexHull(points), 1)
    field = hull.view(bool)
    textured = plains.roughness[grown(field, -4)] > 0.02 * contrast
    if parts[0][1] < 0.9 * field.sum() or not _is_circle(field) or textured.mean() < 0.05:
        return []
    return [intrusion_at("surround", _with_rim(~field, distances))]


def _is_circle(field: Mask) -> bool:
    """Whether the edge of `field`, away from the picture's own, is much of one large circle."""
    rows, columns = np.nonzero(field & ~grown(field, -1))
    if len(rows) < min(field.shape) / 2:
        return False
    kept = np.ones(len(rows), bool)
    terms = np.column_stack([2 * rows, 2 * columns, np.ones(len(rows))])
    for _ in range(3):
        y, x, rest = np.linalg.lstsq(terms[kept], (rows**2 + columns**2)[kept])[0]
        radius = np.sqrt(max(rest + y**2 + x**2, 0))
        errors = np.abs(np.hypot(rows - y, columns - x) - radius)
        kept = errors <= np.quantile(errors, 0.8)
    # Three directions that surround the centre cannot come from one curved edge of an object.
    around = np.abs(np.mean(np.exp(1j * np.arctan2(rows - y, columns - x)))) < 0.75
    sized = 0.2 * min(field.shape) < radius < max(field.shape)
    return bool(around and sized and np.quantile(errors, 0.8) < 0.8 + 0.008 * radius)


def _is_abrupt(void: Mask, distances: Grey) -> bool:
    """An overexposed area fades into the specimen instead."""
    ring, beyond = grown(void, 2) & ~grown(void, 1), ~grown(void, 3)
    return bool(beyond.any() and distances[ring].mean() > 0.55 * distances[beyond].mean())


def _is_one_solid(rest: Mask, void: Mask) -> bool:
    _, parts = pieces(rest)
    area = np.count_nonzero(rest)
    solid = grown(grown(rest & ~void, -4), 4)
    return bool(parts and parts[0][1] > 0.9 * area and np.count_nonzero(solid) > 0.6 * area)


def _with_rim(void: Mask, distances: Grey) -> Mask:
    """Grown over the cells that are partly empty, or dimmed by a soft edge."""
    depth = cv2.distanceTransform((~void).view(np.uint8), cv2.DIST_L2, 3)
    rings, widest = (
        np.ceil(depth - 0.45).astype(np.intp).ravel(),
        int(_WIDEST_RIM * min(void.shape)),
    )
    means = np.bincount(rings, distances.ravel()) / np.maximum(np.bincount(rings), 1)
    settled = np.median(means[: 2 * widest + 2][-widest - 1 :])
    rim = int(np.argmax(means[: widest + 1] > 0.88 * settled)) - 1
    return np.asarray(rings.reshape(void.shape) <= max(rim, 1))
