"""The spacing of warp and weft, from the lattice of a weave.

A weave repeats along its diagonals or its twill, and not from thread to thread. But each set of
threads is one of the lattice's waves, the two cross nearly at right angles, and edges follow them.
"""

import cmath
import itertools
import math
from dataclasses import dataclass

import cv2
import numpy as np
import scipy.fft
from scipy.ndimage import gaussian_filter1d

from texture_scale.structure.correlation import SHORTEST_PX
from texture_scale.structure.lattice import Lattice
from texture_scale.structure.scene import VIEW_PX, Scene
from texture_scale.types import Floats, Grey

# Enough for an eight-end satin.
_MOST_THREADS_IN_A_REPEAT = 8
_DIRECTIONS = [
    (m, n) for m in range(6) for n in range(-5, 6) if math.gcd(m, n) == 1 and (m, n) != (0, -1)
]
_MOST_SKEW_DEG, _MOST_PITCH_RATIO, _FEWEST_THREADS = 10, 3.2, 8
# The view is reduced until the weave's shortest vector is under twice this.
_WORKING_PX = 20

# These were chosen on generated cloths, and the fabrics of the album and the materials.
# Where threads go in pairs, or a twill turns back, their own wave is a multiple of the lattice's.
# It must then be this much the stronger, since the gaps between threads make multiples too.
_MULTIPLES = np.array([1, 1.5, *[3] * 30])
# Shares of the view's power: what chance gives a wave, and what leaves no doubt of it.
_FAINT_WAVE, _STRONG_WAVE = 0.003, 0.15
# Edges run along threads this many times as much as in nearby directions.
_SPREADS_DEG = (5, 20)
_AVOIDED, _ROUND, _FOLLOWED = 0.5, 1.06, 1.5
# Finer threads have no edges of their own, only the weave's ripple.
_EDGED_PX = 9
# Points in a score that is the log of the two waves' power. Cloth nearly always shows over and
# under, has few threads to a repeat, and is pictured upright.
_PER_LOG_EDGE, _PER_SKEW_DEG, _PER_THREAD, _MESH, _UPRIGHT = 3, -0.1, -0.15, -4, 1.5
_PER_LOG_OVERTONE, _UPRIGHT_DEG = 0.5, 12


@dataclass(frozen=True)
class _Wave:
    """A set of parallel threads: the `multiple`-th wave in one of the lattice's directions."""

    direction: tuple[int, int]
    multiple: int
    frequency: complex
    power: float
    edges: float
    # The power of the second and third multiples of this wave.
    overtones: tuple[float, float]

    @property
    def square(self) -> bool:
        """Bands of equal width have a third multiple but no second. Threads and gaps have both."""
        return self.overtones[1] > self.overtones[0]

    @property
    def lean_deg(self) -> float:
        """How far the threads are from running up and down, 0 to 90."""
        return abs((math.degrees(cmath.phase(self.frequency)) + 90) % 180 - 90)


def thread_pitches(scene: Scene, weave: Lattice) -> tuple[float, float] | None:
    """The pitch of the more upright threads and of those that cross them, if there are threads."""
    factor = min(scene.coarsest, 1 << int(math.log2(max(1, abs(weave[0]) / _WORKING_PX))))
    flat = scene.view(factor, VIEW_PX).patch.grey
    edges = _edge_directions(flat)
    if edges.max() < _ROUND and abs(weave[0]) > 1.5 * _EDGED_PX:
        return None
    waves = _waves([vector / factor for vector in weave], flat, edges)
    pairs = [pair for pair in itertools.combinations(waves, 2) if _can_cross(*pair)]
    if not pairs:
        return None
    warp, weft = sorted(max(pairs, key=lambda pair: _score(*pair)), key=lambda w: w.lean_deg)
    pitches = factor / abs(warp.frequency), factor / abs(weft.frequency)
    many = max(pitches) * _FEWEST_THREADS <= min(scene.shape)
    # A printed check has the lattice of a mesh.
    printed = _threads_in_a_repeat(warp, weft) == 1 and warp.square and weft.square
    return pitches if many and not printed and _is_convincing(warp, weft) else None


def _waves(lattice: Lattice, flat: Grey, edges: Floats) -> list[_Wave]:
    first, second = lattice
    area = (first.conjugate() * second).imag
    window = np.outer(*(np.hanning(n).astype(np.float32) for n in flat.shape))
    power = np.abs(scipy.fft.fft2(flat * window)) ** 2
    # The window spreads a wave over three bins each way, and it has a mirror image.
    power = cv2.boxFilter(power * (2 / power.sum()), -1, (3, 3), normalize=False)
    waves = []
    for m, n in _DIRECTIONS:
        lowest = 1j * (n * first - m * second) / area
        if abs(lowest) > 1 / SHORTEST_PX:
            continue
        frequencies = lowest * np.arange(1, len(_MULTIPLES) + 1)
        frequencies = frequencies[np.abs(frequencies) <= 1 / SHORTEST_PX]
        rows, columns = np.rint(np.array([frequencies.imag, frequencies.real]).T * flat.shape).T
        shares = power[rows.astype(int), columns.astype(int)]
        best = int((shares / _MULTIPLES[: len(shares)]).argmax() * (shares.max() > _FAINT_WAVE))
        along = float(edges[round(math.degrees(cmath.phase(lowest))) % 180])
        multiple = best + 1
        double, triple = np.append(shares[2 * multiple - 1 :: multiple], [0, 0])[:2]
        waves.append(
            _Wave((m, n), multiple, lowest * multiple, shares[best], along, (double, triple))
        )
    return waves


def _edge_directions(flat: Grey) -> Floats:
    """For each degree, the contrast of the edges that face that way, over that of those nearby."""
    smooth = cv2.GaussianBlur(flat, (0, 0), 0.7)
    across, down = cv2.Scharr(smooth, -1, 1, 0), cv2.Scharr(smooth, -1, 0, 1)
    # Every third pixel, on a slant that no upright cloth keeps step with.
    size, angle = cv2.cartToPolar(across.ravel()[::3].copy(), down.ravel()[::3].copy())
    degrees = np.rint(np.degrees(angle)).astype(int).ravel() % 180
    contrast = np.bincount(degrees, (size * size).ravel(), 180)
    near, wide = (gaussian_filter1d(contrast, spread, mode="wrap") for spread in _SPREADS_DEG)
    return np.asarray((near + 1e-20) / (wide + 1e-20))


def _threads_in_a_repeat(one: _Wave, other: _Wave) -> int:
    (m, n), (p, q) = one.direction, other.direction
    return abs(m * q - n * p)


def _skew_deg(one: _Wave, other: _Wave) -> float:
    return abs(abs(math.degrees(cmath.phase(one.frequency / other.frequency))) - 90)


def _can_cross(one: _Wave, other: _Wave) -> bool:
    return (
        _skew_deg(one, other) <= _MOST_SKEW_DEG
        and _threads_in_a_repeat(one, other) <= _MOST_THREADS_IN_A_REPEAT
        and 1 / _MOST_PITCH_RATIO <= abs(one.frequency / other.frequency) <= _MOST_PITCH_RATIO
    )


def _score(one: _Wave, other: _Wave) -> float:
    threads = _threads_in_a_repeat(one, other) * one.multiple * other.multiple
    return (
        math.log((one.power + _FAINT_WAVE) * (other.power + _FAINT_WAVE))
        + _PER_LOG_OVERTONE * sum(math.log(w.overtones[0] + _FAINT_WAVE / 3) for w in (one, other))
        + _PER_LOG_EDGE * math.log(one.edges * other.edges)
        + _PER_SKEW_DEG * _skew_deg(one, other)
        + _PER_THREAD * min(threads, _MOST_THREADS_IN_A_REPEAT)
        + _MESH * (threads == 1)
        + _UPRIGHT * (min(one.lean_deg, other.lean_deg) < _UPRIGHT_DEG)
    )


def _is_convincing(warp: _Wave, weft: _Wave) -> bool:
    """Whether each set shows as a wave or as edges, and is not just a row of the weave's knots."""
    shown = all(
        wave.edges > _AVOIDED and (wave.power > _FAINT_WAVE or wave.edges > _FOLLOWED)
        for wave in (warp, weft)
    )
    strong = math.sqrt(warp.power * weft.power) > _STRONG_WAVE
    fine = min(abs(warp.frequency), abs(weft.frequency)) > 1 / _EDGED_PX
    return shown and (strong or fine or warp.edges * weft.edges > 1 or warp.lean_deg < _UPRIGHT_DEG)
