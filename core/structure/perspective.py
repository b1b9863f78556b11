"""The tilt of a repeating surface: the one that, undone, makes its spectrum sharpest.

Perspective changes a period from place to place, which smears each peak of the spectrum. The
search starts on a few periods in the middle, where a wrong tilt does little harm, and widens.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np
import scipy.fft

from texture_scale.structure.scene import Scene, homography

# Each stage samples this many periods across, on a grid of this side.
_STAGES = ((13, 64), (26, 128), (45, 192))
# A step of tilt moves the grid's edge by this share of a period.
_STEP_PERIODS, _MOST_STEPS = 0.35, 5
_STRONGEST_KEYSTONE = 2.0

# These were chosen on the generated families, the album and the materials.
# Sharpness: under the first there is no repeat, and the others are peaked and unmistakable.
_SHAPELESS, _PEAKED, _CRYSTALLINE = 0.0035, 0.012, 0.03
# A tilt is worth trying if it adds this much sharpness, and multiplies it by the second.
_LEAST_RISE, _LEAST_GAIN = 0.001, 1.05
# This gain shows a tilt, and is not the fabric's own unevenness.
_SURE_GAIN = 1.2
# The finest level is often a thread's or a wall's width, and the repeat about this much longer.
_REPEAT_PER_LEVEL = 2.5


@dataclass(frozen=True)
class Focus:
    """A `tilt` as `Scene` has it, the width that showed it, and the sharpness without and with."""

    tilt: complex
    extent_px: float
    before: float
    after: float

    @property
    def gain(self) -> float:
        return self.after / (self.before + 1e-20)

    @property
    def peaked(self) -> bool:
        return self.after > _PEAKED

    @property
    def crystalline(self) -> bool:
        return self.after > _CRYSTALLINE

    @property
    def promising(self) -> bool:
        return self.gain > _LEAST_GAIN and self.after - self.before > _LEAST_RISE

    @property
    def sure(self) -> bool:
        return self.gain > _SURE_GAIN


def find_focus(scene: Scene, lengths_px: list[float]) -> Focus | None:
    """The best tilt for structure of any of these lengths, or None if none can be periodic."""
    found = []
    for length in (*lengths_px[::-1], _REPEAT_PER_LEVEL * lengths_px[0]):
        if focus := _focus(scene, length):
            found.append(focus)
            if focus.crystalline and (focus.sure or length == lengths_px[0]):
                break
    return max(found, key=lambda one: (one.promising, one.gain * one.extent_px), default=None)


def _focus(scene: Scene, length_px: float) -> Focus | None:
    tilt, extent, whole = 0j, 0.0, min(scene.shape)
    for stage, (periods, side) in enumerate(_STAGES):
        if stage > 1 and extent == whole:
            break
        extent = min(periods * length_px, whole)
        sharpness = _sharpness(scene, extent, min(side, round(extent)), length_px)
        step = 4 * _STEP_PERIODS * min(length_px, extent / 8) / extent**2
        tilt = _climb(sharpness, tilt, step)
        focus = Focus(tilt, extent, sharpness(0j), sharpness(tilt))
        if focus.after < _SHAPELESS / 2**stage:
            return None
    return focus if keystone(tilt, scene.shape) <= _STRONGEST_KEYSTONE else None


def keystone(tilt: complex, shape: tuple[float, ...]) -> float:
    """How many times larger the surface looks at the near edge of an image than at the far."""
    change = math.hypot(tilt.real * shape[1], tilt.imag * shape[0]) / 2
    return (1 + change) / (1 - change) if change < 1 else math.inf


def _sharpness(
    scene: Scene, extent: float, side: int, length_px: float
) -> Callable[[complex], float]:
    """For any tilt, the inverse of the number of bins that the spectrum's power is spread over."""
    step = extent / side
    factor = min(1 << int(math.log2(max(step, 1))), scene.coarsest)
    patch, centre = scene.halvings[int(math.log2(factor))], scene.centre / factor
    # With room for the far side, which lies beyond the grid until the tilt is undone.
    reach = math.ceil(0.75 * extent / factor)
    top, left = max(0, round(centre.imag) - reach), max(0, round(centre.real) - reach)
    source = patch.cut(top, left, 2 * reach, 2 * reach).flat().grey
    if step > 1.5 * factor:
        source = np.asarray(cv2.GaussianBlur(source, (0, 0), step / factor / 2))
    taper = np.hanning(side).astype(np.float32) ** 0.75
    window = np.outer(taper, taper)
    padded = scipy.fft.next_fast_len(side, real=True)
    cycles = np.hypot(np.fft.fftfreq(padded)[:, None], np.fft.rfftfreq(padded)) * length_px / step
    # Shading and folds have no say.
    gain = np.minimum(cycles**4 * 4, 1).astype(np.float32)

    @cache
    def sharpness(tilt: complex) -> float:
        corner = -(1 + 1j) * extent / factor / 2
        matrix = homography(centre - complex(left, top), tilt * factor, corner, step / factor)
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        face_on = cv2.warpPerspective(source, matrix, (side, side), flags=flags)
        power = (np.abs(scipy.fft.rfft2(face_on * window, (padded, padded))) ** 2 * gain).ravel()
        power /= power.sum() + 1e-20
        return float(power @ power)

    return sharpness


def _climb(height: Callable[[complex], float], start: complex, step: float) -> complex:
    """Walk uphill in whole steps, and then to the top of a parabola each way."""
    at = 0j
    for _ in range(_MOST_STEPS):
        best = max((0, 1, -1, 1j, -1j), key=lambda move: height(start + step * (at + move)))
        if best == 0:
            break
        at += best
    top = at
    for axis in (1, 1j):
        before, here, after = (height(start + step * (at + n * axis)) for n in (-1, 0, 1))
        if here > max(before, after):
            top += axis * (after - before) / (4 * here - 2 * before - 2 * after)
    return start + step * top
