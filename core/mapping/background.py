"""Which parts of an image are empty: bare slide, table top, or the margin of a scan."""

import cv2
import numpy as np
from numpy.typing import NDArray

from texture_scale.image.frame import resample
from texture_scale.mapping.cells import Cells
from texture_scale.types import Mask

# What white noise of unit variance leaves in a Laplacian pyramid's first band, and in the rest.
_WHITE_FINE, _WHITE_COARSE = 0.89, 0.066

# The rest were chosen on generated specimens and the album, none of which may count as empty.

# Sizes in cells of the map's grid: the narrowest area that counts, a wide one, the widest gap in a
# sparse texture, and how far a quiet area must run along the border to be a margin.
_NARROWEST, _WIDE, _WIDEST_GAP, _LONG_EDGE = 5, 17, 31, 48
# The image's best contrast is this quantile of its cells'. The energies below are shares of that.
_BEST = 0.99
_FAINT_COARSE, _FAINT_OVERALL, _WEAK_NOISE = 0.055**2, 0.13**2, 0.4
_BUSY_FINE, _BUSY_COARSE = 0.03**2, 0.3
# How far the two bands may pass those of white noise, and still be called noise.
_FINE_SLACK, _COARSE_SLACK = 1.4, 2.0
# The share of the image that a sparse texture's elements and their gaps must cover.
_SPARSE_COVER = 0.8
# A busy cell is part of a specimen if more than this share of its neighbours are busy too.
_SOLID_SHARE = 0.4


def find_background(cells: Cells) -> Mask:
    """True for each empty cell.

    A place is quiet if it has next to none of the contrast found elsewhere, or weak contrast that
    is all pixel noise. Brightness plays no part, so the background may be dark, light or shaded.
    """
    noise, fine, coarse = (
        cv2.blur(energy, (3, 3)) for energy in (cells.noise, cells.fine, cells.coarse)
    )
    best_coarse, best = np.quantile([coarse, fine + coarse], _BEST, axis=(1, 2))
    faint = (coarse < _FAINT_COARSE * best_coarse) & (fine + coarse < _FAINT_OVERALL * best)
    white = (fine < _FINE_SLACK * _WHITE_FINE * noise) & (
        coarse < _COARSE_SLACK * _WHITE_COARSE * noise
    )
    quiet = faint | (white & (noise < _WEAK_NOISE * best))
    quiet = cv2.morphologyEx(quiet.astype(np.uint8), cv2.MORPH_OPEN, _disc(_NARROWEST))
    if not quiet.any():
        return np.zeros(quiet.shape, bool)
    busy = cells.fine > 2 * np.median(fine[quiet > 0]) + _BUSY_FINE * best
    busy |= cells.coarse > _BUSY_COARSE * best_coarse
    expanses = _expanses(quiet > 0)
    # The filters spread a texture's energy a little way beyond its edge.
    fringe = (cv2.dilate(expanses, _disc(_NARROWEST)) > 0) & ~busy
    return np.asarray((cv2.dilate(expanses, _disc(3)) > 0) | fringe | _surround(busy, quiet > 0))


def is_sparse(background: Mask) -> bool:
    """Whether specks or outlines are spread all over, so that the gaps belong to the texture."""
    rest = (~background).astype(np.uint8)
    broad = cv2.morphologyEx(rest, cv2.MORPH_OPEN, _disc(_WIDE))
    mostly_thin = broad.sum() < rest.sum() / 2
    return bool(mostly_thin and cv2.dilate(rest, _disc(_WIDEST_GAP)).mean() > _SPARSE_COVER)


def without_dust(background: Mask) -> Mask:
    """What is left without the background and the dust on it. A thin specimen is kept whole."""
    rest = (~background).astype(np.uint8)
    solid = cv2.morphologyEx(rest, cv2.MORPH_OPEN, _disc(_NARROWEST))
    if solid.sum() > rest.sum() / 2:
        return np.asarray(solid, bool)
    return np.asarray((cv2.dilate(rest, _disc(_NARROWEST)) > 0) | background.all())


def within_specimen(textured: Mask, valid: Mask | None) -> tuple[Mask, Mask]:
    """The cells to show, and those that patches may cover. `valid` marks the specimen's pixels."""
    if valid is None:
        return textured, _interior(textured)
    share = resample(valid.astype(np.float32), *textured.shape[::-1])
    inside = share >= share.max() / 2
    if not (textured & inside).any():
        textured = np.ones_like(inside)
    # Patches may run a little way into the filling, or a small mark would shrink them all.
    near = cv2.dilate(inside.astype(np.uint8), _disc(_WIDE)) > 0
    return textured & inside, _interior(textured & near)


def _interior(textured: Mask) -> Mask:
    """Leave out a specimen's outline, which is no part of its texture, if enough remains."""
    inner = cv2.erode(textured.astype(np.uint8), _disc(_NARROWEST)) > 0
    roomy = cv2.erode(inner.astype(np.uint8), np.ones((_NARROWEST,) * 2, np.uint8)).any()
    return inner if roomy else textured


def _disc(diameter: int) -> NDArray[np.uint8]:
    return np.asarray(cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (diameter,) * 2), np.uint8)


def _expanses(quiet: Mask) -> NDArray[np.uint8]:
    """Keep quiet areas that are wide or run along the border. The rest lie within a texture."""
    areas = quiet.astype(np.uint8)
    count, numbered = cv2.connectedComponents(areas, connectivity=4)
    labels = numbered.astype(int)
    cores = cv2.erode(areas, _disc(_WIDE), borderType=cv2.BORDER_CONSTANT, borderValue=0)
    border = np.concatenate([labels[0], labels[-1], labels[:, 0], labels[:, -1]])
    keep = np.bincount(border, minlength=count) >= _LONG_EDGE
    keep[labels[cores > 0]] = True
    keep[0] = False
    return np.asarray(keep[labels], np.uint8)


def _surround(busy: Mask, quiet: Mask) -> Mask:
    """The corners and thin margins round a specimen that nearly fills the image."""
    solid = (busy & (cv2.blur(busy.astype(np.float32), (3, 3)) > _SOLID_SHARE)).astype(np.uint8)
    inside = np.zeros_like(solid)
    if solid.any():
        cv2.fillConvexPoly(inside, cv2.convexHull(cv2.findNonZero(solid)), 1)
    outside = inside == 0
    # Between scattered elements there is as much quiet inside the outline as outside it.
    lone = (quiet & outside).sum() > 2 * (quiet & ~outside).sum() + _NARROWEST**2
    return np.asarray(outside & lone)
