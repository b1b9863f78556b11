"""How well an image matches itself when shifted."""

import math
from dataclasses import dataclass
from typing import Any, Self

import cv2
import numpy as np
import scipy.fft
from numpy.typing import NDArray

from texture_scale.lengths.patch import Patch
from texture_scale.types import Grey

# Shifts are complex numbers, right + i·down, in pixels.
Shifts = NDArray[np.complex128]

# Anything shorter belongs to the pixel grid.
SHORTEST_PX = 2.5
# A match on less of the specimen than this is not scored.
_LEAST_OVERLAP = 0.08
# Keeps an overlap that is all but blank from matching perfectly.
_ENERGY_FLOOR = 1e-3
_STEPS_ON_A_PATH = 40


@dataclass(frozen=True, eq=False)
class Correlation:
    """The correlation at each shift, and the pixels that it rests on. No shift is at the centre."""

    values: Grey
    overlap: Grey

    @classmethod
    def of(cls, flat: Patch, longest: float) -> Self:
        """Shifts up to the share `longest` of each side.

        Each is scored on the valid overlap alone, so a true repeat scores 1 however long it is.
        """
        grey, (rows, columns) = flat.grey, flat.grey.shape
        down, across = int(longest * rows), int(longest * columns)
        padded = [scipy.fft.next_fast_len(n, real=True) for n in (rows + down, columns + across)]

        def sums(first: Any, second: Any) -> Grey:
            wrapped = scipy.fft.irfft2(first * second.conj(), padded)
            centred: Grey = np.roll(wrapped, (down, across), (0, 1))
            return centred[: 2 * down + 1, : 2 * across + 1]

        spectrum = scipy.fft.rfft2(grey, padded)
        if flat.valid is None:
            energy = _overlap_sums(cv2.integral(grey * grey, sdepth=cv2.CV_32F), down, across)
            overlap = np.outer(_overlaps(rows, down), _overlaps(columns, across))
        else:
            inside = scipy.fft.rfft2(flat.valid.astype(np.float32), padded)
            energy = sums(scipy.fft.rfft2(grey * grey, padded), inside)
            overlap = sums(inside, inside)
        scale = np.sqrt(np.maximum(energy, 0))
        scale += np.float32(_ENERGY_FLOOR * scale.max() + 1e-12)
        values = sums(spectrum, spectrum) / (scale * scale[::-1, ::-1])
        values *= overlap > _LEAST_OVERLAP * flat.area
        return cls(values, overlap)

    @property
    def centre(self) -> complex:
        return complex(self.values.shape[1] // 2, self.values.shape[0] // 2)

    def reaches(self, shift: complex) -> bool:
        inside = abs(shift.real) < self.centre.real - 2 and abs(shift.imag) < self.centre.imag - 2
        return inside and self.share(shift) > 2 * _LEAST_OVERLAP

    def share(self, shift: complex) -> float:
        """How much of the specimen still overlaps itself."""
        return self._overlap(shift) / self._overlap(0)

    def at(self, shifts: Any, kernel: int = cv2.INTER_LANCZOS4) -> Grey:
        """Interpolated values, in the shape of `shifts`."""
        if not np.size(shifts):
            return np.zeros(np.shape(shifts), np.float32)
        where = np.atleast_2d(np.asarray(shifts) + self.centre).astype(np.complex64)
        found = cv2.remap(self.values, where.real.copy(), where.imag.copy(), kernel)
        return np.asarray(found, np.float32).reshape(np.shape(shifts))

    def dips(self, shifts: Shifts, starts: Shifts | None = None) -> Grey:
        """How far the correlation falls below each shift's value on the straight way there."""
        paths = np.linspace(0 if starts is None else starts, shifts, _STEPS_ON_A_PATH, axis=1)
        return np.asarray(self.at(shifts) - self.at(paths, cv2.INTER_LINEAR).min(axis=1))

    def peaks(self, floor: float, most: int) -> Shifts:
        """The `most` shortest local maxima above `floor`, one of each opposite pair."""
        half = self.values[int(self.centre.imag) - 1 :]
        highest = cv2.dilate(half, np.ones((3, 3), np.uint8))
        y, x = np.nonzero(((half == highest) & (half > floor))[1:-2, 2:-2])
        shifts = x + 2 - self.centre.real + 1j * y
        shifts = shifts[((y > 0) | (shifts.real > 0)) & (np.abs(shifts) > SHORTEST_PX)]
        return self.summits(shifts[np.argsort(np.abs(shifts))[:most]])

    def summits(self, shifts: Shifts) -> Shifts:
        """The maximum next to each shift, to a fraction of a pixel, by Newton's method."""
        whole = np.round(shifts)
        near = self.at(
            whole[:, None] + np.array([0, 1, -1, 1j, -1j, 1 + 1j, -1 - 1j]), cv2.INTER_NEAREST
        )
        middle, right, left, below, above, diagonal, opposite = near.T.astype(float)
        xx, yy = right + left - 2 * middle, below + above - 2 * middle
        xy = (diagonal + opposite - 2 * middle - xx - yy) / 2
        x, y = (right - left) / 2, (below - above) / 2
        step = ((xy * y - yy * x) + 1j * (xy * x - xx * y)) / np.maximum(xx * yy - xy**2, 1e-12)
        return np.asarray(whole + np.where(np.abs(step) < 1.5, step, 0))

    def chance(self, shift: complex) -> float:
        """The s.d. of the correlation at `shift` if nothing repeated (Bartlett's formula)."""
        x, y = int(self.centre.real), int(self.centre.imag)
        # The central peak, stopping short of the repeat's own.
        reach = min(math.ceil(0.7 * abs(shift)), x, y)
        lobe = self.values[y - reach : y + reach + 1, x - reach : x + reach + 1]
        return math.sqrt(float(np.square(lobe).sum()) / max(self._overlap(shift), 1))

    def _overlap(self, shift: complex) -> float:
        place = self.centre + shift
        return float(self.overlap[round(place.imag), round(place.real)])


def _overlaps(length: int, reach: int) -> Grey:
    return np.asarray(length - np.abs(np.arange(-reach, reach + 1)), np.float32)


def _overlap_sums(integral: Any, down: int, across: int) -> Grey:
    """For each shift, the sum over the pixels that still overlap, from their integral image."""
    rows = np.concatenate([integral[-down - 1 :], integral[-1] - integral[1 : down + 1]])
    return np.hstack([rows[:, -across - 1 :], rows[:, -1:] - rows[:, 1 : across + 1]])
