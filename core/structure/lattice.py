"""The lattice of one view of a texture: the shortest shifts that lay it back on itself."""

import math
from dataclasses import replace

import cv2
import numpy as np

from texture_scale.image.views import reduced
from texture_scale.lengths.patch import Patch
from texture_scale.structure.correlation import SHORTEST_PX, Correlation, Shifts
from texture_scale.structure.view import View

# Vectors as right + i·down in the specimen's pixels, shortest first: two, one for stripes, or none.
Lattice = list[complex]

# A repeat is seen twice if it is no longer than about half the view. Beyond the second share too
# little overlaps to tell anything.
_TWICE, _ONCE = 0.55, 0.85
_MOST_PEAKS = 800
# A repeat is tested at up to three times its length.
_MULTIPLES_SEEN = 3.5
# Less contrast is only the rounding error of a smooth gradient.
_BLANK = 1e-5

# These were chosen on the generated families, the album and the materials.
_WEAKEST_MATCH = 0.25
_SHALLOWEST_DIP = 0.12
_SIGNIFICANCE = 4.0
# So good a match needs no more significance, and the second is enough without coming again.
_CERTAIN_MATCH, _LONE_MATCH = 0.8, 0.7
# How much of a peak's rise is left at its next multiple. Stripes arise by chance more easily.
_CELL_PERSISTENCE, _STRIPE_PERSISTENCE = 0.5, 0.62
# A match nearly as good half a cell away means a ridge, and not a point.
_RIDGE = 0.96
# Diagonals that match much worse than the sides are not on the lattice.
_FAIR_STANDARD = 0.5
# A finer cell may match worse than they do by this share of their own shortfall.
_LEEWAY = 0.28
# Contrast is judged in this many places across, and may be this many times the median.
_PLACES, _LOUDEST = 24, 2
_LIKELY_MATCH, _LIKELY_SIGNIFICANCE = 0.65, 3.0


def find_lattice(view: View) -> Lattice:
    """The repeat that is seen at least twice."""
    if view.variance < _BLANK**2:
        return []
    correlation = Correlation.of(_tamed(view.patch), _TWICE)
    return _tidied(_cell(correlation) or _stripes(correlation), view)


def find_cell(view: View, longest_px: float) -> Lattice:
    """A repeat both ways among short shifts, however much better longer ones may match."""
    longest = longest_px / view.factor
    correlation = Correlation.of(view.patch, min(_TWICE, _MULTIPLES_SEEN * longest / view.side))
    return _tidied(_cell(correlation, longest), view)


def likely_lattice(view: View) -> Lattice:
    """A repeat too long to be seen twice, where one side of the view matches the other."""
    if view.variance < _BLANK**2:
        return []
    correlation = Correlation.of(view.patch, _ONCE)
    peaks = _distinct_peaks(correlation, _LIKELY_MATCH)
    peaks = peaks[np.array([correlation.reaches(peak) for peak in peaks], bool)]
    first = _shortest_good(correlation, peaks)
    if first is None:
        return []
    others = _out_of_line(peaks, first)
    # Peaks on one ridge are the same stripe.
    others = others[correlation.dips(others, np.full(len(others), first)) > _SHALLOWEST_DIP]
    second = _shortest_good(correlation, others)
    vectors = [first] if second is None else [first, second]
    # Fisher's transform gives a nearly perfect match the weight that it deserves.
    evidence = np.arctanh(correlation.at(vectors).clip(0, 0.99)) / [
        *map(correlation.chance, vectors)
    ]
    seen_once = correlation.share(vectors[-1]) < _TWICE
    convincing = len(vectors) == 2 or correlation.at(first) > _CERTAIN_MATCH
    return (
        _tidied(vectors, view)
        if seen_once and convincing and evidence.min() > _LIKELY_SIGNIFICANCE
        else []
    )


def _tamed(flat: Patch) -> Patch:
    """With each place's contrast held down, so that a ruler or seam cannot outvote the rest."""
    block = max(2, min(flat.grey.shape) // _PLACES)
    energy = cv2.blur(reduced(flat.grey * flat.grey, block), (3, 3))
    seen = energy[energy >= _BLANK * energy.max()]
    limit = max(_LOUDEST * float(np.median(seen)), float(energy.mean()) / _LOUDEST, _BLANK**2)
    gain = np.sqrt(limit / np.maximum(energy, limit))
    return replace(flat, grey=flat.grey * cv2.resize(gain, flat.grey.shape[::-1]))


def _tidied(vectors: Lattice, view: View) -> Lattice:
    if any(abs(vector) < SHORTEST_PX for vector in vectors):
        return []
    # Pointing right, with a lean that keeps an upright vector from flipping at random.
    return sorted((view.factor * (v if v.real > 0.05 * v.imag else -v) for v in vectors), key=abs)


def _distinct_peaks(correlation: Correlation, floor: float) -> Shifts:
    peaks = correlation.peaks(floor, _MOST_PEAKS)
    return peaks[correlation.dips(peaks) > _SHALLOWEST_DIP]


def _out_of_line(shifts: Shifts, first: complex) -> Shifts:
    return shifts[np.abs((shifts / first).imag * abs(first)) > SHORTEST_PX]


def _cell(correlation: Correlation, longest_px: float = math.inf) -> Lattice:
    peaks = _distinct_peaks(correlation, _WEAKEST_MATCH)
    peaks = peaks[np.abs(peaks) <= longest_px]
    cells: list[Lattice] = []
    basis = _basis(correlation, peaks)
    while basis and (not cells or _area(*basis) < 0.75 * _area(*cells[-1])):
        cells.append(basis)
        # A shift along a thread keeps that thread's own faults in place, and so matches better
        # than the weave's true, slanting repeat. The cell's diagonals set a fairer standard.
        standard = float(correlation.at([*basis, *_diagonals(correlation, *basis)]).min())
        fair = standard > _FAIR_STANDARD * correlation.at(basis).min()
        basis = _basis(correlation, peaks, standard - _LEEWAY * (1 - standard)) if fair else []
    return next((cell for cell in cells[::-1] if _is_lattice(correlation, *cell)), [])


def _area(first: complex, second: complex) -> float:
    return abs((first.conjugate() * second).imag)


def _is_lattice(correlation: Correlation, first: complex, second: complex) -> bool:
    reachable = _diagonals(correlation, first, second)
    if correlation.dips(np.array([first, second, *reachable])).min() < _SHALLOWEST_DIP:
        return False
    # Along a stripe every shift matches, so a lattice point must stand out all round.
    turns = np.linspace(0, 2 * np.pi, 512)
    ring = first + (first * np.cos(turns) + second * np.sin(turns)) / 2
    if correlation.at(ring).max() > _RIDGE * correlation.at(first):
        return False
    if not all(_repeats(correlation, vector, _CELL_PERSISTENCE) for vector in (first, second)):
        return False
    weaker = correlation.at([first, second]).min()
    return not reachable or bool(correlation.at(reachable[0]) >= _FAIR_STANDARD * weaker)


def _basis(correlation: Correlation, peaks: Shifts, enough: float | None = None) -> Lattice:
    first = _shortest_good(correlation, peaks, enough)
    second = first and _shortest_good(correlation, _out_of_line(peaks, first), enough)
    if not first or not second:
        return []
    return [*_shortest_basis(_refined(correlation, first), _refined(correlation, second))]


def _diagonals(correlation: Correlation, first: complex, second: complex) -> Lattice:
    return sorted(filter(correlation.reaches, (first + second, first - second)), key=abs)


def _stripes(correlation: Correlation) -> Lattice:
    """The period across the direction in which the image changes least."""
    reach = min(correlation.centre.real, correlation.centre.imag) - 3
    angle, span = 0.0, math.pi / 2
    for _ in range(2):
        angles = angle + np.linspace(-span, span, 181)
        rays = np.exp(1j * angles)[:, None] * np.linspace(2, reach / 2, 32)
        angle, span = angles[correlation.at(rays, cv2.INTER_CUBIC).mean(axis=1).argmax()], span / 45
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
    if period is None or not _repeats(correlation, period, _STRIPE_PERSISTENCE):
        return []
    for multiple in (2, 4, 8):
        near = peaks[np.abs(peaks - multiple * period) < 0.1 * abs(period)]
        if near.size:
            period = complex(near[correlation.at(near).argmax()] / multiple)
    return [period]


def _shortest_good(
    correlation: Correlation, shifts: Shifts, enough: float | None = None
) -> complex | None:
    if not shifts.size:
        return None
    heights = correlation.at(shifts)
    # A shorter shift that matches nearly as well as the best is the repeat, the best its multiple.
    best = float(heights.max())
    usual = best - min(0.04 + (1 - best) / 2, 0.1 * best)
    good = shifts[heights >= min(usual, enough or 1)]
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
    if height < max(_WEAKEST_MATCH, min(_CERTAIN_MATCH, _SIGNIFICANCE * correlation.chance(shift))):
        return False
    if len(steps) == 1:
        return bool(height > _LONE_MATCH)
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
