"""Textures that are drawn in other ways than `texture_scale.synthetic`, for validation only."""

import cv2
import numpy as np

from texture_scale.image.frame import resample
from texture_scale.synthetic import Family
from texture_scale.types import Grey

_FINE = 3  # Shapes are drawn this many times too large, then averaged down.


def _strewn(density: float, spread: float, shades: tuple[int, int], corners: int) -> Family:
    """Polygons, or ellipses, dropped anywhere, the later ones covering the earlier."""

    def family(size=640, element_px=32, seed=0, angle_deg=0, elongation=1) -> Grey:
        rng = np.random.default_rng(seed)
        canvas = np.full((size * _FINE,) * 2, 50, np.uint8)
        margin = 2 * element_px
        count = round(density * ((size + 2 * margin) / element_px) ** 2)
        turns = np.arange(corners) / corners + rng.random((count, 1))
        shapes = np.exp(2j * np.pi * turns + spread * rng.standard_normal((count, 1)))
        shapes = shapes.real * elongation**0.5 + 1j * shapes.imag / elongation**0.5
        shapes *= 0.28 * element_px * np.exp(-1j * np.radians(angle_deg))
        shapes += rng.uniform(-margin, size + margin, (count, 2)) @ np.array([[1], [1j]])
        outlines = np.round(16 * _FINE * np.dstack([shapes.real, shapes.imag])).astype(np.int32)
        for outline, shade in zip(outlines, rng.integers(*shades, count).tolist(), strict=True):
            cv2.fillConvexPoly(canvas, outline, shade, shift=4)
        return resample(canvas.astype(np.float32) / 255, size, size)

    return family


spatter = _strewn(0.9, 0, (200, 201), corners=24)
leaves = _strewn(8, 0.2, (40, 220), corners=24)
confetti = _strewn(1.5, 0.1, (120, 220), corners=3)
chips = _strewn(3, 0.05, (0, 256), corners=4)
slabs = _strewn(2, 0.25, (90, 230), corners=5)


def haze(size=640, element_px=32, seed=0, angle_deg=0, elongation=1) -> Grey:
    """White noise under a Gaussian blur."""
    frequencies = np.fft.rfftfreq(size) - 1j * np.fft.fftfreq(size)[:, None]
    turned = frequencies * np.exp(-1j * np.radians(angle_deg)) * element_px
    gain = np.exp(-0.5 * (turned.real**2 * elongation + turned.imag**2 / elongation))
    white = np.random.default_rng(seed).standard_normal((size, size))
    field = np.fft.irfft2(np.fft.rfft2(white) * gain)
    return np.asarray(0.5 + 0.13 * field / field.std(), np.float32)


def marble(size=640, element_px=32, seed=0, angle_deg=0, elongation=1) -> Grey:
    """That haze cut into equal areas of light and dark."""
    field = haze(size, element_px, seed, angle_deg, elongation) - 0.5
    return np.asarray(0.5 + 0.3 * np.tanh(field / 0.04), np.float32)


def terraces(size=640, element_px=32, seed=0, angle_deg=0, elongation=1) -> Grey:
    """That haze in steps of one standard deviation."""
    field = (haze(size, element_px, seed, angle_deg, elongation) - 0.5) / 0.13
    steps = sum(np.tanh(12 * (field - height)) for height in (-1.5, -0.5, 0.5, 1.5))
    return np.asarray(0.5 + 0.08 * steps, np.float32)


def islands(size=640, element_px=32, seed=0, angle_deg=0, elongation=1) -> Grey:
    """The highest quarter of that haze, on a flat ground."""
    field = haze(size, element_px, seed, angle_deg, elongation)
    return np.asarray(0.25 + 3 * (field - np.quantile(field, 0.75)).clip(0, 0.2), np.float32)


def wallpaper(size: int, first: complex, second: complex, seed: int) -> Grey:
    """A random motif on the lattice of two vectors, each right + i·down in pixels."""
    rng = np.random.default_rng(seed)
    y, x = np.mgrid[:size, :size]
    inverse = np.linalg.inv([[first.real, second.real], [first.imag, second.imag]])
    u, v = (2 * np.pi * (row[0] * x + row[1] * y) for row in inverse)
    orders = [(1, 0), (0, 1), (1, 1), (1, -1), (2, 0), (0, 2), (2, 1), (1, 2)]
    waves = [rng.uniform(0.3, 1) * np.cos(m * u + n * v + rng.uniform(0, 7)) for m, n in orders]
    return np.asarray(0.5 + 0.3 * np.tanh(np.sum(waves, axis=0)), np.float32)
