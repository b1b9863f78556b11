"""Covering left-out pixels with the specimen itself, so that they add nothing of their own.

A flat fill would be a large, plain element. Here each gap gets shifted copies of the specimen,
in step with any pattern, under the same lighting, and with no step at the seams.
"""

import cv2
import numpy as np

from texture_scale.image.box import Box
from texture_scale.image.shapes import grown, outlines_of
from texture_scale.types import Grey, Indices, Mask

# Larger numbers of gaps are filled together.
_MOST_GAPS = 12
# A shift is judged at this many pixels of the gap, and of its rim, and is the best of so many.
_PROBES = 160
_SHIFTS = 600
_NUDGES = np.indices((7, 7)).reshape(2, -1).T - 3
# Each copy usually covers half of what is left, so this many leave only specks.
_MOST_COPIES = 16
_SEAM_SCALES_PX = (27, 9, 3)


def filled(grey: Grey, valid: Mask | None) -> Grey:
    """An array that depends only on the `valid` pixels of `grey`, and keeps those as they are."""
    if valid is None:
        return grey
    low, high, _, _ = cv2.minMaxLoc(grey, valid.view(np.uint8))
    rng = np.random.default_rng(0)
    known, gaps = valid.copy(), ~valid
    # In units of the specimen's range, squares neither overflow nor vanish.
    detail = np.where(valid, grey, np.float32(low))
    detail -= np.float32(low)
    detail /= np.float32(high - low or 1)
    down, across = _lighting(detail, valid, rng)
    detail -= down @ across
    detail[gaps] = 0
    whole, scales = Box(0, 0, *grey.shape), _seam_scales(detail, valid, rng)
    boxes = outlines_of(gaps)
    for box in boxes if len(boxes) <= _MOST_GAPS else [whole]:
        for _ in range(_MOST_COPIES):
            left = Box.around(~known[box.slices]).moved(box.top, box.left)
            if not left.area:
                break
            around = left.grown(2).within(whole)
            _copy(detail, known, around, _best_shift(detail, known, around, rng), scales)
    detail += down @ across
    detail.clip(0, 1, out=detail)
    detail *= np.float32(high - low)
    detail += np.float32(low)
    np.copyto(detail, grey, where=valid)
    return detail


def _some(pixels: Mask, count: int, rng: np.random.Generator) -> Indices:
    """Rows and columns of `count` true pixels, at random."""
    tried = rng.integers(0, pixels.size, 8 * count)
    places = tried[pixels[np.divmod(tried, pixels.shape[1])]]
    if len(places) < count:
        places = rng.choice(np.flatnonzero(pixels), count)
    return np.column_stack(np.divmod(places[:count], pixels.shape[1]))


def _lighting(grey: Grey, valid: Mask, rng: np.random.Generator) -> tuple[Grey, Grey]:
    """Factors of the best quadratic surface, damped to stay level where nothing holds it."""
    places = _some(valid, 8000, rng)
    down, across = (np.vander(np.linspace(-1, 1, n), 3, increasing=True) for n in grey.shape)
    kept = np.add.outer(range(3), range(3)) <= 2
    terms = (down[places[:, 0], :, None] * across[places[:, 1], None, :])[:, kept]
    damping = np.diag([0, *[1e-3 * len(terms)] * 5])
    weights = np.zeros((3, 3))
    weights[kept] = np.linalg.solve(terms.T @ terms + damping, terms.T @ grey[*places.T])
    return (down @ weights).astype(np.float32), across.T.astype(np.float32)


def _seam_scales(detail: Grey, valid: Mask, rng: np.random.Generator) -> list[int]:
    """The scales over which neighbouring pixels are alike, and a seam would therefore show."""
    places, scales = _some(valid, 2000, rng), []
    for scale in _SEAM_SCALES_PX[:-1]:
        there, usable = _at(
            detail, valid, places + np.array([[[scale // 3, 0]], [[0, scale // 3]]])
        )
        here = detail[*places.T] * usable
        if np.sum(here * there, dtype=float) > 0.5 * np.sum(here * here, dtype=float):
            scales.append(scale)
    return [*scales, _SEAM_SCALES_PX[-1]]


def _at(detail: Grey, known: Mask, places: Indices) -> tuple[Grey, Mask]:
    rows, columns = places[..., 0], places[..., 1]
    inside = (rows >= 0) & (rows < known.shape[0]) & (columns >= 0) & (columns < known.shape[1])
    flat = (rows * known.shape[1] + columns) * inside
    return detail.take(flat), known.take(flat) & inside


def _best_shift(detail: Grey, known: Mask, box: Box, rng: np.random.Generator) -> Indices:
    """A shift whose copy covers much of the gap in `box`, and agrees with the gap's rim."""
    gap = ~known[box.slices]
    inside = _some(gap, _PROBES // 2, rng) + box[:2]
    rim = _some(grown(gap, 2) & ~gap, _PROBES, rng) + box[:2]
    wanted = detail[*rim.T]

    def merit(shifts: Indices) -> Grey:
        covered = _at(detail, known, inside + shifts[:, None])[1].mean(axis=1)
        offered, usable = _at(detail, known, rim + shifts[:, None])
        # Correlation, since a plain difference would favour the blandest part of the specimen.
        offered, own = offered * usable, wanted * usable
        energy = np.sqrt((offered**2).sum(axis=1, dtype=float) * (own**2).sum(axis=1, dtype=float))
        agreement = (offered * own).sum(axis=1) / (energy + 1e-30) * np.sqrt(usable.mean(axis=1))
        return np.asarray(np.sqrt(covered) * (1.2 + agreement))

    shifts = _some(known, _SHIFTS, rng) - inside[rng.integers(len(inside), size=_SHIFTS)]
    for count, step in ((3, max(1, min(known.shape) // 320)), (1, 1)):
        best = shifts[np.argsort(-merit(shifts))[:count]]
        shifts = (best[:, None] + step * _NUDGES).reshape(-1, 2)
    return np.asarray(shifts[merit(shifts).argmax()])


def _copy(detail: Grey, known: Mask, box: Box, shift: Indices, scales: list[int]) -> None:
    """Fill what the shifted copy can, bending it to meet what is known along the seam."""
    source = box.moved(*shift).within(Box(0, 0, *known.shape))
    target = source.moved(*-shift)
    copy, offered, have = detail[source.slices].copy(), known[source.slices], known[target.slices]
    new = offered & ~have
    if not new.any():
        return
    seam = (grown(new, 1) & have & offered).astype(np.float32)
    for scale in scales:
        misfit, weight = (
            cv2.GaussianBlur(layer, (2 * scale + 1,) * 2, scale / 2.5)
            for layer in ((detail[target.slices] - copy) * seam, seam)
        )
        # On a straight seam the weight is 1 / scale, so there the misfit is made up in full.
        copy += misfit / np.maximum(weight, np.float32(0.8 / scale))
    np.copyto(detail[target.slices], copy, where=new)
    have |= new
