"""The lattice of a periodic texture: the shortest shifts that lay the image back on itself."""

import math
from collections.abc import Iterator

import cv2
import numpy as np

from texture_scale.image.lighting import flattened
from texture_scale.image.tones import grey_levels
from texture_scale.image.views import reduced, reduction
from texture_scale.structure.correlation import Correlation, Shifts
from texture_scale.types import Grey

_WEAKEST_MATCH = 0.25
_SHALLOWEST_DIP = 0.12
_SIGNIFICANCE = 4.0
_CENTRE_PX = 1100


def find_repeat(grey: Grey, finest_px: float) -> list[complex]:
    """Lattice vectors as right + i·down, shortest first: two, one for stripes, or none.

    `finest_px` is the length of the finest level of structure.
    """
    rows: list[complex] = []
    for view, factor in _views(grey, finest_px):
        found = [factor * vector for vector in _lattice(view)]
        # A fine weave is not the repeat of the broad stripes that are printed on it.
        if len(found) == 2 and (not rows or abs(found[1]) > 0.9 * abs(rows[0])):
            return found
        rows = rows or found
    return rows


def _views(grey: Grey, finest_px: float) -> Iterator[tuple[Grey, int]]:
    """Images to search, coarse to fine, each with the width of its pixels."""
    levels = grey_levels(grey)
    middle = flattened(_middle(grey, _CENTRE_PX), levels)
    factor = reduction(grey)
    if factor > 1:
        whole = _smoothed(flattened(_middle(reduced(grey, factor), 2 * _CENTRE_PX), levels), 1.2)
        # What little survives the reduction of a fine pattern is moiré.
        if whole.var() > 0.15 * middle.var():
            yield whole, factor
    middle = _smoothed(middle, 0.9)
    yield middle, 1
    # Folds and shadows can drown a weave, so look once more without them.
    sigma = min(max(finest_px / 2, 4), min(middle.shape) / 16)
    box = (2 * round(sigma) + 1,) * 2
    yield middle - cv2.blur(cv2.blur(cv2.blur(middle, box), box), box), 1


def _middle(grey: Grey, side: int) -> Grey:
    top, left = (max(0, (n - side) // 2) for n in grey.shape)
    return grey[top : top + side, left : left + side]


def _smoothed(flat: Grey, sigma: float) -> Grey:
    return np.asarray(cv2.GaussianBlur(flat, (0, 0), sigma))


def _lattice(flat: Grey) -> list[complex]:
    if flat.std() < 1e-5:  # Only the rounding errors of a smooth gradient are left.
        return []
    correlation = Correlation.of(flat)
    vectors = _cell(correlation) or _stripes(correlation)
    if any(abs(vector) < 2.5 for vector in vectors):  # The pixel grid's own.
        return []
    pointing_right = [v if v.real - 0.05 * v.imag > 0 else -v for v in vectors]
    return sorted(pointing_right, key=abs)


def _cell(correlation: Correlation) -> list[complex]:
    peaks = correlation.peaks(_WEAKEST_MATCH, 4000)
    peaks = peaks[correlation.dips(peaks) > _SHALLOWEST_DIP]
    first = _shortest_good(correlation, peaks)
    if first is None:
        return []
    second = _shortest_good(correlation, peaks[np.abs((peaks / first).imag * abs(first)) > 2.5])
    if second is None:
        return []
    first, second = _shortest_basis(_refined(correlation, first), _refined(correlation, second))
    diagonals = sorted((first + second, first - second), key=abs)
    reachable = [diagonal for diagonal in diagonals if correlation.reaches(diagonal)]
    if correlation.dips(np.array([first, second, *reachable])).min() < _SHALLOWEST_DIP:
        return []
    # Along a stripe every shift matches, so a lattice point must stand out all round.
    turns = np.linspace(0, 2 * np.pi, 512)
    ring = first + (first * np.cos(turns) + second * np.sin(turns)) / 2
    if correlation.at(ring).max() > 0.96 * correlation.at(first):
        return []
    if not all(_repeats(correlation, vector, 0.5) for vector in (first, second)):
        return []
    weaker = correlation.at([first, second]).min()
    if reachable and correlation.at(reachable[0]) < 0.5 * weaker:
        return []
    return [first, second]


def _stripes(correlation: Correlation) -> list[complex]:
    """The period across the direction in which the image changes least."""
    reach = min(correlation.centre.real, correlation.centre.imag) - 3
    angle, span = 0.0, math.pi / 2
    for _ in range(2):
        angles = angle + np.linspace(-span, span, 361)
        rays = correlation.at(np.exp(1j * angles)[:, None] * np.linspace(2, reach / 2, 64))
        angle, span = angles[rays.mean(axis=1).argmax()], span / 90
    normal = 1j * np.exp(1j * angle)
    reach = min(
        (correlation.centre.real - 3) / max(abs(normal.real), 1e-9),
        (correlation.centre.imag - 3) / max(abs(normal.imag), 1e-9),
    )
    shifts = normal * np.arange(0, reach, 0.125)
    profile = correlation.at(shifts)
    highest = cv2.dilate(profile[None], np.ones((1, 17), np.uint8))[0]
    dips = profile - np.minimum.accumulate(profile)
    is_peak = (profile == highest) & (profile > _WEAKEST_MATCH) & (dips > 2 * _SHALLOWEST_DIP)
    peaks = shifts[:-8][is_peak[:-8]]
    period = _shortest_good(correlation, peaks)
    if period is None or not _repeats(correlation, period, 0.62):
        return []
    for multiple in (2, 4, 8):
        near = peaks[np.abs(peaks - multiple * period) < 0.1 * abs(period)]
        if near.size:
            period = complex(near[correlation.at(near).argmax()] / multiple)
    return [period]


def _shortest_good(correlation: Correlation, shifts: Shifts) -> complex | None:
    if not shifts.size:
        return None
    heights = correlation.at(shifts)
    # A shorter shift that matches nearly as well as the best is the repeat, the best its multiple.
    best = float(heights.max())
    good = shifts[heights >= best - min(0.04 + (1 - best) / 2, 0.1 * best)]
    shortest = good[np.abs(good).argmin()]
    # Noise breaks a broad peak into several.
    beside = np.abs(shifts - shortest) < 0.15 * abs(shortest)
    return complex(shifts[np.where(beside, heights, -1).argmax()])


def _repeats(correlation: Correlation, shift: complex, persistence: float) -> bool:
    """Whether the match is beyond chance and comes again, as mere even spacing does not.

    Peaks are measured from the dip before them, since coarse shading raises every match.
    """
    steps = np.array([n * shift for n in (1, 2, 3) if correlation.reaches(n * shift)])
    if not steps.size:
        return False
    height, rises = correlation.at(shift), correlation.dips(steps, steps - shift)
    if height < max(_WEAKEST_MATCH, min(0.8, _SIGNIFICANCE * correlation.chance(shift))):
        return False
    if len(steps) == 1:
        return bool(height > 0.7)
    return bool((rises >= rises[0] * persistence ** np.arange(len(steps))).all())


def _refined(correlation: Correlation, shift: complex) -> complex:
    """A peak's multiples place it more exactly than it does itself."""
    for multiple in (2, 4, 8):
        if correlation.reaches(multiple * shift):
            shift = complex(correlation.summits(np.array([multiple * shift]))[0] / multiple)
    return shift


def _shortest_basis(first: complex, second: complex) -> tuple[complex, complex]:
    """Lagrange's reduction: the same lattice from its two shortest vectors."""
    while abs(first) > 1:
        second -= round((second / first).real) * first
        if abs(second) >= abs(first):
            break
        first, second = second, first
    return first, second
