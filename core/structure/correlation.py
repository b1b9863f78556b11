"""How well an image matches itself when shifted."""

import math
from dataclasses import dataclass
from typing import Any, Self

import cv2
import numpy as np
import scipy.fft
from numpy.typing import NDArray

from texture_scale.types import Grey

# Shifts are complex numbers, right + i·down, in pixels.
Shifts = NDArray[np.complex128]

_LONGEST_SHIFT = 0.55


@dataclass(frozen=True, eq=False)
class Correlation:
    """The correlation at each shift, with no shift at the centre, of an image of `shape`."""

    values: Grey
    shape: tuple[int, int]

    @classmethod
    def of(cls, flat: Grey) -> Self:
        """Each shift is scored on the overlap alone, so a true repeat scores 1 however long."""
        rows, columns = flat.shape
        down, across = (int(_LONGEST_SHIFT * n) for n in flat.shape)
        padded = [cv2.getOptimalDFTSize(n) for n in (rows + down, columns + across)]
        spectrum = scipy.fft.rfft2(flat, padded)
        wrapped = scipy.fft.irfft2(spectrum.real**2 + spectrum.imag**2, padded)
        products = np.roll(wrapped, (down, across), (0, 1))[: 2 * down + 1, : 2 * across + 1]
        energy = _overlap_sums(_overlap_sums(flat * flat, down).T, across).T
        scale = np.sqrt(np.maximum(energy, 0)) + np.float32(1e-3 * math.sqrt(energy.max()) + 1e-12)
        values = products / (scale * scale[::-1, ::-1])
        return cls(np.ascontiguousarray(values, np.float32), (rows, columns))

    @property
    def centre(self) -> complex:
        return complex(self.values.shape[1] // 2, self.values.shape[0] // 2)

    def reaches(self, shift: complex) -> bool:
        return abs(shift.real) < self.centre.real - 2 and abs(shift.imag) < self.centre.imag - 2

    def at(self, shifts: Any) -> Grey:
        """Interpolated values, in the shape of `shifts`."""
        if not np.size(shifts):
            return np.zeros(np.shape(shifts), np.float32)
        where = np.atleast_2d(np.asarray(shifts) + self.centre).astype(np.complex64)
        found = cv2.remap(self.values, where.real.copy(), where.imag.copy(), cv2.INTER_LANCZOS4)
        return np.asarray(found, np.float32).reshape(np.shape(shifts))

    def dips(self, shifts: Shifts, starts: Shifts | None = None) -> Grey:
        """How far the correlation falls below each shift's value on the straight way there."""
        paths = self.at(np.linspace(0 if starts is None else starts, shifts, 48, axis=1))
        return np.asarray(paths[:, -1] - paths.min(axis=1))

    def peaks(self, floor: float, most: int) -> Shifts:
        """The `most` shortest local maxima above `floor`, one of each opposite pair."""
        half = self.values[int(self.centre.imag) - 1 :]
        highest = cv2.dilate(half, np.ones((3, 3), np.uint8))
        y, x = np.nonzero(((half == highest) & (half > floor))[1:-2, 2:-2])
        shifts = x + 2 - self.centre.real + 1j * y
        shifts = shifts[((y > 0) | (shifts.real > 0)) & (np.abs(shifts) > 2.5)]
        return self.summits(shifts[np.argsort(np.abs(shifts))[:most]])

    def summits(self, shifts: Shifts) -> Shifts:
        """The maximum next to each shift, to a fraction of a pixel, by Newton's method."""
        whole = np.round(shifts)
        near = self.at(whole[:, None] + np.array([0, 1, -1, 1j, -1j, 1 + 1j, -1 - 1j]))
        middle, right, left, below, above, diagonal, opposite = near.T.astype(float)
        xx, yy = right + left - 2 * middle, below + above - 2 * middle
        xy = (diagonal + opposite - 2 * middle - xx - yy) / 2
        x, y = (right - left) / 2, (below - above) / 2
        step = ((xy * y - yy * x) + 1j * (xy * x - xx * y)) / np.maximum(xx * yy - xy**2, 1e-12)
        return np.asarray(whole + np.where(np.abs(step) < 1.5, step, 0))

    def chance(self, shift: complex) -> float:
        """The s.d. of the correlation at `shift` if nothing repeated (Bartlett's formula)."""
        x, y = int(self.centre.real), int(self.centre.imag)
        reach = min(math.ceil(0.7 * abs(shift)), x, y)
        lobe = self.values[y - reach : y + reach + 1, x - reach : x + reach + 1]
        overlap = (self.shape[0] - abs(shift.imag)) * (self.shape[1] - abs(shift.real))
        return math.sqrt(float(np.square(lobe).sum()) / overlap)


def _overlap_sums(values: Grey, reach: int) -> Grey:
    """For each shift down of -reach..reach, the sum of the rows that still overlap."""
    totals = np.cumsum(values, axis=0)
    return np.concatenate([totals[-reach - 1 :], totals[-1] - totals[:reach]])
