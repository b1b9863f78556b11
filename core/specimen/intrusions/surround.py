"""Empty areas: round a circular field or a cut-out, and where a tile is missing.

Dark background is just as empty. It differs in lying between many separate or slender things,
whereas a surround leaves one solid piece of specimen, and meets it abruptly or in a circle.
"""

import cv2
import numpy as np

from texture_scale.image.shapes import grown, pieces, pixels_of
from texture_scale.specimen.intrusions.intrusion import Intrusion, intrusion_at
from texture_scale.specimen.intrusions.middle import Tones
from texture_scale.specimen.plains import Plains
from texture_scale.types import Grey, Mask

# Shares of the picture's area.
_SMALLEST_VOID = 0.0015
_SMALLEST_TILE = 0.006
_SMALLEST_SPECIMEN = 0.03
# More voids than this are pores, gaps or clipped shadows.
_MOST_VOIDS = 8
_MOST_TILES = 5
# How far a soft rim may reach, as a share of the side.
_WIDEST_RIM = 0.07
# A level that covers more of the specimen than this is one of its own.
_FOREIGN = 0.02
_CORNERS = (0, 0, -1, -1), (0, -1, 0, -1)


def find_surround(plains: Plains, tones: Tones) -> list[Intrusion]:
    """Empty areas, in cells."""
    return _filled_in(plains, tones) or _round_field(plains, tones)


def _filled_in(plains: Plains, tones: Tones) -> list[Intrusion]:
    """Areas that software has given one value."""
    cells, exactly = plains.cells, 1e-5 * tones.span
    flat = plains.roughness <= exactly
    count = np.count_nonzero(flat)
    if not _SMALLEST_VOID / 2 < count / cells.size < 1 - _SMALLEST_SPECIMEN:
        return []
    # The specimen's own background may be the largest flat area, but not the one at a corner.
    levels, counts = np.unique(cells[flat], return_counts=True)
    for level in dict.fromkeys([*cells[_CORNERS][flat[_CORNERS]], levels[counts.argmax()]]):
        distances = np.abs(cells - level)
        seeds, at_level = flat & (distances <= exactly), np.abs(plains.points - level) <= exactly
        if found := _voids(seeds, flat, at_level, distances):
            return found
    return []


def _voids(seeds: Mask, flat: Mask, at_level: Mask, distances: Grey) -> list[Intrusion]:
    """The empty areas round `seeds`, which are flat at one level, unless they are specimen."""
    # JPEG disturbs the level for a few cells inside an area's edge.
    nearby = grown(seeds, 4)
    if np.count_nonzero(~nearby) < _SMALLEST_SPECIMEN * seeds.size:
        return []
    usual = np.sort(distances[~nearby][::7])
    void = nearby & (distances <= 0.15 * usual[usual.size // 2]) | grown(seeds, 1)
    labels, voids = pieces(void)
    voids = [piece for piece in voids if piece.area >= _SMALLEST_VOID * void.size]
    edge = {*labels[[0, -1]].ravel().tolist(), *labels[:, [0, -1]].ravel().tolist()}
    outer = [piece for piece in voids if piece.label in edge]
    if outer and np.mean(flat[~nearby]) < 0.9 and _is_circle(~pixels_of(labels, outer)):
        return [intrusion_at("surround", _with_rim(pixels_of(labels, outer), distances))]

    foreign = np.mean(at_level[~nearby]) < _FOREIGN
    large = [piece for piece in voids[:_MOST_VOIDS] if piece.area > _SMALLEST_TILE * void.size]
    tiles = [piece for piece in large if _is_square_cut(labels == piece.label)]
    if tiles and (len(tiles) == len(large) or not foreign):
        empty = pixels_of(labels, tiles)
        # Artwork has other plain areas as broad, and stripes recur from side to side.
        stripes = [t for t in tiles if np.any(np.equal(t.box.shape, void.shape))]
        few = len(stripes) < 2 and len(tiles) <= (_MOST_TILES if foreign else 2)
        broadest = _breadth(empty) > 2.5 * (_breadth(flat & ~empty) + 1)
        if few and broadest and _is_abrupt(empty, distances):
            return [intrusion_at("missing", _with_rim(labels == t.label, distances)) for t in tiles]
    if foreign and outer and len(voids) <= _MOST_VOIDS and outer[0] == voids[0]:
        empty = pixels_of(labels, voids)
        alone = np.count_nonzero(empty) > 0.85 * np.count_nonzero(void)
        if alone and _is_abrupt(empty, distances) and _is_one_solid(~grown(empty, 1), flat):
            return [intrusion_at("surround", _with_rim(empty, distances))]
    return []


def _breadth(pixels: Mask) -> float:
    """The radius of the largest square that fits."""
    return float(cv2.distanceTransform(np.pad(pixels, 1).view(np.uint8), cv2.DIST_C, 3).max())


def _round_field(plains: Plains, tones: Tones) -> list[Intrusion]:
    """The noisy dark round an eyepiece's field, or the plain ground round a dish."""
    levels = plains.cells[_CORNERS]
    level = float(levels[np.abs(levels - tones.median).argsort()[2]])
    contrast = abs(level - tones.median)
    uneven = np.maximum(plains.roughness[_CORNERS], np.abs(levels - level))
    plain = uneven < 0.15 * contrast
    if np.count_nonzero(plain) < 2:
        return []
    distances = np.abs(plains.cells - level)
    labels, voids = pieces((distances < 0.3 * contrast) & (plains.roughness < 0.2 * contrast))
    cornered = labels[_CORNERS][plain].tolist()
    labels, parts = pieces(~pixels_of(labels, [one for one in voids if one.label in cornered]))
    if not parts:
        return []
    # Dark parts of the specimen run into the surround, and dent the field's outline.
    hull = np.zeros(labels.shape, np.uint8)
    outline = cv2.findContours(
        (labels == parts[0].label).view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE
    )[0][0]
    field = cv2.fillConvexPoly(hull, cv2.convexHull(outline), 1) > 0
    if parts[0].area < 0.85 * field.sum() or not _is_circle(field):
        return []
    textured = plains.roughness[grown(field, -4)] > 0.005 * contrast
    return [intrusion_at("surround", _with_rim(~field, distances))] * bool(textured.mean() > 0.05)


def _is_circle(field: Mask) -> bool:
    """Whether the edge of `field`, away from the picture's own, is much of one large circle."""
    rows, columns = np.nonzero(field & ~grown(field, -1))
    if len(rows) < 0.8 * min(field.shape):
        return False
    rows, columns = rows[:: len(rows) // 200 + 1], columns[:: len(rows) // 200 + 1]
    kept = np.ones(len(rows), bool)
    terms = np.column_stack([2 * rows, 2 * columns, np.ones(len(rows))])
    for _ in range(3):
        y, x, rest = np.linalg.lstsq(terms[kept], (rows**2 + columns**2)[kept])[0]
        radius = np.sqrt(max(rest + y**2 + x**2, 0))
        errors = np.abs(np.hypot(rows - y, columns - x) - radius)
        misfit = np.sort(errors)[len(errors) * 4 // 5]
        if misfit > 0.1 * min(field.shape):
            return False
        kept = errors <= misfit
    # Three directions that surround the centre cannot come from one curved edge of an object.
    around = np.abs(np.mean(np.exp(1j * np.arctan2(rows - y, columns - x)))) < 0.75
    sized = 0.2 * min(field.shape) < radius < max(field.shape)
    return bool(around and sized and misfit < 0.8 + 0.008 * radius)


def _is_square_cut(void: Mask) -> bool:
    """Whether the outline is a few level and upright lines, as round whole tiles."""
    outlines, _ = cv2.findContours(void.view(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
    corners = [cv2.approxPolyDP(outline, 2, closed=True)[:, 0] for outline in outlines]
    steps = np.abs(np.vstack([points - np.roll(points, 1, axis=0) for points in corners]))
    straight = steps.max(axis=1) >= np.maximum(8 * steps.min(axis=1), 8)
    stout = np.count_nonzero(grown(void, -3)) > 0.35 * np.count_nonzero(void)
    return bool(stout and len(steps) <= 24 and steps[straight].sum() > 0.85 * steps.sum())


def _is_abrupt(void: Mask, distances: Grey) -> bool:
    """An overexposed area fades into the specimen instead."""
    ring, beyond = grown(void, 2) & ~grown(void, 1), ~grown(void, 3)
    return bool(beyond.any() and distances[ring].mean() > 0.55 * distances[beyond].mean())


def _is_one_solid(rest: Mask, flat: Mask) -> bool:
    """Whether it is one stout piece, with more to it than a few plain shapes."""
    _, parts = pieces(rest)
    area = np.count_nonzero(rest)
    stout = np.count_nonzero(grown(grown(rest, -4), 4)) > 0.7 * area
    return bool(stout and parts[0].area > 0.9 * area and np.mean(flat[rest]) < 0.7)


def _with_rim(void: Mask, distances: Grey) -> Mask:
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
    depth = cv2.distanceTransform((~void).view(np.uint8), cv2.DIST_L2, 3)
    rings = np.ceil(depth - 0.45).astype(np.intp)
    means = np.bincount(rings.ravel(), distances.ravel()) / np.bincount(rings.ravel()).clip(1)
    # The rim ends where the tones stop climbing.
    means = means[: widest + 2]
    settled = (np.diff(means) < 0.15 * spread) & (means[:-1] > 0.7 * means.max())
    rim = int(settled.argmax()) - 1 if settled.any() else widest
    return np.asarray(rings <= max(rim, 1))
