"""Seeded textures whose structure is known by construction: for examples, tests and validation.

Every family is called as `family(size, element_px, seed, angle_deg, elongation)` and returns
float32 grey in 0..1. `size` is a side or (rows, columns). `element_px` is the spacing of the
elements. The pattern is stretched `elongation` times, keeping its area, along the direction
`angle_deg`, anticlockwise from horizontal.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Protocol

import cv2
import numpy as np
from numpy.typing import NDArray

from texture_scale.types import Grey

Size = int | tuple[int, int]
Field = NDArray[Any]


class Family(Protocol):
    def __call__(
        self,
        size: Size = 640,
        element_px: float = 32,
        seed: int = 0,
        angle_deg: float = 0,
        elongation: float = 1,
    ) -> Grey: ...


FAMILIES: dict[str, Family] = {}


@dataclass(frozen=True)
class _Plane:
    """Each pixel's place in the pattern, in elements, and the width of a pixel likewise."""

    u: Field
    v: Field
    pixel: float
    rng: np.random.Generator

    def edge(self, inside: Field, softness: float = 0.0) -> Field:
        """An anti-aliased step where a signed distance turns positive."""
        return np.clip(0.5 + inside / max(1.5 * self.pixel, softness), 0, 1)

    def field(self, wavelength: float, bandwidth: float = 0.5) -> Field:
        """Unit-variance Gaussian noise whose spectrum is a ring."""
        x, y = self.u * (8 / wavelength) + 2, self.v * (8 / wavelength) + 2
        rows, columns = (cv2.getOptimalDFTSize(max(64, int(z.max()) + 4)) for z in (y, x))
        radius = 8 * np.hypot(np.fft.fftfreq(rows)[:, None], np.fft.rfftfreq(columns))
        gain = np.exp(-0.5 * ((radius - 1) / bandwidth) ** 2)
        white = np.fft.rfft2(self.rng.standard_normal((rows, columns), np.float32))
        ring = np.fft.irfft2(white * gain, (rows, columns))
        return cv2.remap((ring / ring.std()).astype(np.float32), x, y, cv2.INTER_CUBIC)

    def per_tile(self, column: Field, row: Field) -> Field:
        """One value in -1..1 for each whole-numbered tile."""
        table = self.rng.uniform(-1, 1, (int(row.max()) + 1, int(column.max()) + 1))
        return np.asarray(table[row.astype(int), column.astype(int)], np.float32)

    def scatter(self) -> tuple[Field, Field, Field]:
        """Among evenly scattered points: the offset from the nearest (complex), the distance to
        the border of its cell, and a value in -1..1 for each cell."""
        sites, reach = 6, 10
        column, row = (self.u * sites).astype(int), (self.v * sites).astype(int)
        rows, columns = row.max() + 1, column.max() + 1
        shape = (rows + 2 * reach, columns + 2 * reach)
        dy, dx = np.mgrid[-reach : reach + 1, -reach : reach + 1]
        elbow_room = (np.hypot(dx, dy) < 4.7)[6:-6, 6:-6].astype(np.uint8)
        taken = np.zeros(shape, np.uint8)
        for _ in range(5):
            bid = self.rng.random(shape, np.float32) * (cv2.dilate(taken, elbow_room) == 0)
            taken |= (bid > 0) & (bid == cv2.dilate(bid, elbow_room))
        at_y, at_x = np.nonzero(taken)
        jitter = self.rng.random((2, at_x.size)) - reach
        points = ((at_x + jitter[0] + 1j * (at_y + jitter[1])) / sites).astype(np.complex64)
        # Each site lists its five nearest points, so a pixel need not search them all.
        near, found = np.zeros((5, *shape), np.int32), np.zeros(shape, int)
        for i in np.argsort(np.hypot(dx, dy), axis=None):
            y, x = (at_y + dy.flat[i]) % shape[0], (at_x + dx.flat[i]) % shape[1]
            room = np.flatnonzero(found[y, x] < len(near))
            near[found[y, x][room], y[room], x[room]] = room
            found[y, x] += 1
        site = (row + reach) * shape[1] + column + reach
        here = self.u + 1j * self.v
        first = second = np.full(here.shape, np.inf, np.float32)
        owner = np.zeros(here.shape, np.int32)
        for listed in near:
            candidate = listed.take(site)
            distance = np.abs(here - points.take(candidate))
            second = np.minimum(second, np.where(distance == first, np.inf, first.clip(distance)))
            owner = np.where(distance < first, candidate, owner)
            first = np.minimum(first, distance)
        values = self.rng.uniform(-1, 1, points.size).astype(np.float32)
        return here - points[owner], np.minimum(second - first, 2) / 2, values[owner]


def _family(paint: Callable[[_Plane], Field]) -> Family:
    def family(
        size: Size = 640,
        element_px: float = 32,
        seed: int = 0,
        angle_deg: float = 0,
        elongation: float = 1,
    ) -> Grey:
        rng = np.random.default_rng(seed)
        rows, columns = (size, size) if isinstance(size, int) else size
        right, up = np.arange(columns), np.arange(rows)[::-1, None]
        turned = (right + 1j * up) * np.exp(-1j * np.radians(angle_deg)) / element_px
        u, v = turned.real / elongation**0.5, turned.imag * elongation**0.5
        u, v = ((z - z.min() + rng.random()).astype(np.float32) for z in (u, v))
        return np.clip(paint(_Plane(u, v, float(1 / element_px), rng)), 0, 1).astype(np.float32)

    family.__doc__ = paint.__doc__
    FAMILIES[paint.__name__] = family
    return family


def _off_centre(z: Field) -> Field:
    return np.asarray(np.abs(z % 1 - 0.5))


@_family
def dots(p: _Plane) -> Field:
    """Equal light discs, scattered without touching."""
    return 0.2 + 0.6 * p.edge(0.3 - np.abs(p.scatter()[0]))


@_family
def cells(p: _Plane) -> Field:
    """An epithelium with stained membranes and faint nuclei."""
    offset, border, value = p.scatter()
    nucleus = p.edge(0.17 + 0.03 * value - np.abs(offset), 0.15)
    membrane = np.exp(-((border / max(0.09, p.pixel)) ** 2))
    return np.asarray(0.2 + 0.06 * value + 0.12 * nucleus + membrane * (0.55 + 0.07 * p.field(1)))


@_family
def pebbles(p: _Plane) -> Field:
    """Rounded stones of mixed shade, lit from one side."""
    offset, border, value = p.scatter()
    inside = np.tanh(5 * border) * (1 - np.abs(offset) ** 2 / 0.62) - 0.16
    lit = 0.62 + 0.17 * value + 0.3 * (offset.imag - 0.5 * offset.real) + 0.015 * p.field(0.25)
    return np.asarray(0.08 + (lit - 0.08) * np.clip(inside / 0.6, 0, 1) ** 0.6)


@_family
def noise(p: _Plane) -> Field:
    """Smooth clouds."""
    return 0.5 + 0.13 * p.field(1, 0.35)


@_family
def labyrinth(p: _Plane) -> Field:
    """Winding bands, as in a magnetic film."""
    return 0.2 + 0.6 * p.edge(p.field(1, 0.1) / 6, 0.12)


@_family
def blotches(p: _Plane) -> Field:
    """Irregular dark islands, as in a two-phase alloy."""
    return 0.75 - 0.5 * p.edge((p.field(1.5, 0.4) - 0.6) / 5)


@_family
def stripes(p: _Plane) -> Field:
    """Bands that run along `angle_deg`. Repeat: one element."""
    return 0.2 + 0.6 * p.edge(0.25 - _off_centre(p.v), 0.1)


@_family
def checks(p: _Plane) -> Field:
    """A chessboard with squares of half an element. Repeat: 1/√2 elements, diagonally."""
    across, down = (2 * p.edge(0.25 - _off_centre(z)) - 1 for z in (p.u, p.v))
    return np.asarray(0.5 + 0.3 * across * down)


@_family
def polka(p: _Plane) -> Field:
    """Discs on a square lattice. Repeat: one element each way."""
    return 0.8 - 0.6 * p.edge(0.3 - np.hypot(_off_centre(p.u), _off_centre(p.v)))


@_family
def honeycomb(p: _Plane) -> Field:
    """Hexagonal cells. Repeat: one element, twice, 60° apart."""
    height = 3**0.5
    offsets = [(_off_centre(p.u + s), height * _off_centre(p.v / height + s)) for s in (0, 0.5)]
    reach = np.minimum(*(np.maximum(x, (x + height * y) / 2) for x, y in offsets))
    return 0.8 - 0.6 * p.edge(0.41 - reach, 0.06)


@_family
def bricks(p: _Plane) -> Field:
    """A running bond, each brick two elements by one. Repeat: √2 elements, diagonally."""
    along = (p.u + np.floor(p.v) % 2) / 2
    joint = np.minimum(1 - 2 * _off_centre(along), 0.5 - _off_centre(p.v))
    face = 0.38 + 0.09 * p.per_tile(along, p.v) + 0.02 * p.field(0.6) + 0.02 * p.field(0.2)
    return np.asarray(0.8 + (face - 0.8) * p.edge(joint - 0.08 + 0.006 * p.field(0.4), 0.05))


@_family
def weave(p: _Plane) -> Field:
    """A plain weave, its threads one element apart. Repeat: √2 elements, diagonally."""
    warp_up = np.sin(np.pi * p.v) * (1 - 2 * (np.floor(p.u) % 2))
    weft_up = -np.sin(np.pi * p.u) * (1 - 2 * (np.floor(p.v) % 2))
    threads = []
    for across, along, lift, shade in ((p.u, p.v, warp_up, 0.9), (p.v, p.u, weft_up, 0.68)):
        round_ = np.sqrt(np.clip(1 - (_off_centre(across) / 0.45) ** 2, 0, 1))
        # Fibres fade out before they are fine enough to alias.
        twist = np.sin(2 * np.pi * (4 * across + 1.5 * along) + 1.5 * p.field(1.2))
        fibre = 1 + 0.09 * min(1, max(0, 0.08 / p.pixel - 1)) * twist
        dye = shade + 0.06 * p.per_tile(across, 0 * across)
        threads.append((round_ * (1.2 + lift), dye * fibre * round_ * (0.65 + 0.3 * lift)))
    (warp_height, warp), (weft_height, weft) = threads
    return np.asarray(0.08 + weft + (warp - weft) * p.edge((warp_height - weft_height) / 4))


def tissue_regions(size: Size = 640) -> NDArray[np.uint8]:
    """The layout of `tissue`: 0 for empty slide, then 1 to 3 from left to right."""
    rows, columns = (size, size) if isinstance(size, int) else size
    x, y = np.linspace(-1, 1, columns), np.linspace(-1, 1, rows)[:, None]
    inside = np.abs(x) ** 3 + np.abs(y + 0.04 * np.sin(4 * x)) ** 3 < 0.93**3
    band = np.digitize(x + 0.06 * np.sin(3 * y), [-0.33, 0.25]) + 1
    return np.asarray(band * inside, np.uint8)


def tissue(size: Size = 640, element_px: float = 20, seed: int = 0) -> Grey:
    """A section on an empty slide: cells of half, one and two times `element_px`."""
    layers = [cells(size, element_px * 2.0 ** (i - 1), seed + i) for i in range(3)]
    section = np.choose(tissue_regions(size), [np.float32(0.05), *layers])
    return np.asarray(cv2.GaussianBlur(section, (0, 0), 0.6), np.float32)


def photograph(grey: Grey, seed: int = 0, grain: float = 0.03, lighting: float = 0.2) -> Grey:
    """Add a camera's faults: a ramp of ±`lighting`, a vignette, and noise of s.d. `grain`."""
    rng = np.random.default_rng([seed, 1])
    x, y = np.linspace(-1, 1, grey.shape[1]), np.linspace(-1, 1, grey.shape[0])[:, None]
    towards = rng.uniform(0, 2 * np.pi)
    light = 1 + lighting * (x * np.cos(towards) + y * np.sin(towards) - (x**2 + y**2) / 2)
    exposed = grey * light + grain * rng.standard_normal(grey.shape, np.float32)
    return np.asarray(np.clip(exposed, 0, 1), np.float32)
