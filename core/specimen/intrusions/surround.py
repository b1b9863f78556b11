"""Empty areas: round a circular field or a cut-out, and where a tile is missing.

Dark background is just as empty. It differs in lying between many separate or slender things,
whereas a surround leaves one solid piece of specimen, and meets it abruptly or in a circle.
"""

import cv2
import numpy as np

from texture_scale.image.shapes import grown, pieces, pixels_of
from texture_scale.image.tones import quantile
from texture_scale.specimen.intrusions.intrusion import Intrusion, intrusion_at
from texture_scale.specimen.intrusions.middle import Tones
from texture_scale.specimen.intrusions.voids import (
    breadth,
    is_abrupt,
    is_circle,
    is_one_solid,
    is_square_cut,
    with_rim,
)
from texture_scale.specimen.plains import Plains
from texture_scale.types import Grey, Mask

# Shares of the picture's area.
_SMALLEST_VOID = 0.0015
_SMALLEST_TILE = 0.006
_SMALLEST_SPECIMEN = 0.03
# More voids than this are pores, gaps or clipped shadows.
_MOST_VOIDS = 8
_MOST_TILES = 5
# A surround is this much of all that is flat at its level.
_ALONE = 0.85
# What a void leaves is artwork if more of it is flat than this, or than that in a circle.
_PLAIN_SHAPE, _PLAIN_DISC = 0.7, 0.9
# JPEG disturbs an area's level this far inside its edge, by this share of its usual contrast.
_RINGING_CELLS, _RINGING = 4, 0.15
# A missing tile is this many times as broad as any other flat area.
_BROADER = 2.5
# Noise in a dark surround stays within this share of its contrast with the field.
_NOISE = 0.15
# With more of a field as empty as its corners, they are only more of its background.
_EMPTIEST_FIELD = 0.15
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
    nearby = grown(seeds, _RINGING_CELLS)
    if np.count_nonzero(~nearby) < _SMALLEST_SPECIMEN * seeds.size:
        return []
    void = nearby & (distances <= _RINGING * quantile(distances[~nearby], 0.5)) | grown(seeds, 1)
    labels, voids = pieces(void)
    voids = [piece for piece in voids if piece.area >= _SMALLEST_VOID * void.size]
    edge = {*labels[[0, -1]].ravel().tolist(), *labels[:, [0, -1]].ravel().tolist()}
    outer = [piece for piece in voids if piece.label in edge]
    if outer and np.mean(flat[~nearby]) < _PLAIN_DISC and is_circle(~pixels_of(labels, outer)):
        return _surround(pixels_of(labels, outer), distances)

    foreign = bool(np.mean(at_level[~nearby]) < _FOREIGN)
    if tiles := _missing_tiles(void, flat, foreign, distances):
        return tiles
    if not (foreign and 0 < len(voids) <= _MOST_VOIDS and voids[0] in outer):
        return []
    empty = pixels_of(labels, voids)
    alone = np.count_nonzero(empty) > _ALONE * np.count_nonzero(void)
    artwork = np.mean(flat[~empty]) > _PLAIN_SHAPE or breadth(flat & ~empty) > breadth(empty) / 2
    if artwork or not (alone and empty[_CORNERS].any() and is_abrupt(empty, distances)):
        return []
    return _surround(empty, distances) if is_one_solid(~grown(empty, 1)) else []


def _missing_tiles(void: Mask, flat: Mask, foreign: bool, distances: Grey) -> list[Intrusion]:
    # Opening parts a tile from any dark fibres that touch it.
    labels, parts = pieces(grown(grown(void, -2), 2))
    large = [part for part in parts[:_MOST_VOIDS] if part.area > _SMALLEST_TILE * void.size]
    tiles = [part for part in large if is_square_cut(labels == part.label)]
    if not 0 < len(tiles) <= (_MOST_TILES if foreign else 2) or (foreign and tiles != large):
        return []
    # Stripes recur from side to side, and artwork has other plain areas as broad.
    stripes = [tile for tile in tiles if np.any(np.equal(tile.box.shape, void.shape))]
    empty = pixels_of(labels, tiles)
    broadest = breadth(empty) > _BROADER * (breadth(flat & ~empty) + 1)
    if len(stripes) > 1 or not (broadest and is_abrupt(empty, distances)):
        return []
    return [intrusion_at("missing", with_rim(labels == tile.label, distances)) for tile in tiles]


def _surround(void: Mask, distances: Grey) -> list[Intrusion]:
    """All but the largest piece that `void` leaves, so that writing on a surround goes with it."""
    labels, parts = pieces(~with_rim(void, distances))
    return [intrusion_at("surround", labels != part.label) for part in parts[:1]]


def _round_field(plains: Plains, tones: Tones) -> list[Intrusion]:
    """The noisy dark round an eyepiece's field, or the plain ground round a dish."""
    levels = plains.cells[_CORNERS]
    level = float(levels[np.abs(levels - tones.median).argsort()[2]])
    contrast = abs(level - tones.median)
    uneven = np.maximum(plains.roughness[_CORNERS], np.abs(levels - level))
    plain = uneven < _NOISE * contrast
    if np.count_nonzero(plain) < 2:
        return []
    distances = np.abs(plains.cells - level)
    empty = np.maximum(distances / 2, plains.roughness / 1.3) < _NOISE * contrast
    labels, voids = pieces(empty)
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
    if np.mean(empty[field]) > _EMPTIEST_FIELD or not is_circle(field):
        return []
    # A photographed field is not flat, as drawn shapes are.
    photographed = np.mean(plains.roughness[field] > 0) > _PLAIN_SHAPE
    return _surround(~field, distances) if photographed else []
