"""A second set of bars, borders and marks, in other styles than those that the tests draw."""

import cv2
import numpy as np
from numpy.random import Generator

from texture_scale.types import Samples

Pair = tuple[Samples, Samples]
FONTS = cv2.FONT_HERSHEY_SIMPLEX, cv2.FONT_HERSHEY_DUPLEX, cv2.FONT_HERSHEY_TRIPLEX


def _write(
    picture: Samples, text: str, x: float, y: float, height: float, ink: int, rng: Generator
) -> None:
    font, weight = FONTS[rng.integers(3)], 1 + int(height / 14)
    cv2.putText(picture, text, (int(x), int(y)), font, height / 24, (ink,) * 3, weight, cv2.LINE_AA)


def _bytes(values: Samples) -> Samples:
    return np.asarray(values.clip(0, 255).round(), np.uint8)


def _blend(picture: Samples, cover: Samples, other: Samples | float) -> Samples:
    cover = cover.reshape(cover.shape + (1,) * (picture.ndim - 2))
    return _bytes(picture * (1 - cover) + other * cover)


def table_bar(picture: Samples, rng: Generator) -> Pair:
    """Ruled cells with a logo, on a ground that shades from side to side."""
    rows, columns = int(len(picture) * rng.uniform(0.08, 0.2)), picture.shape[1]
    ground = np.linspace(*rng.uniform(10, 70, 2), columns) * np.ones((rows, 1))
    bar = _bytes(ground if picture.ndim == 2 else np.dstack([ground, ground, 2 * ground]))
    for x in range(rows, columns, columns // 5):
        cv2.line(bar, (x, 0), (x, rows), (200,) * 3)
        _write(bar, "det ETD", x + 6, 0.4 * rows, 11, 255, rng)
        _write(bar, "5.00 kV", x + 6, 0.85 * rows, 11, 255, rng)
    cv2.circle(bar, (rows // 2, rows // 2), rows // 3, (230,) * 3, -1)
    return np.vstack([picture, bar][:: rng.choice([1, -1])]), picture


def translucent_bar(picture: Samples, rng: Generator) -> Pair:
    top, marked = int(len(picture) * rng.uniform(0.88, 0.94)), picture.copy()
    marked[top:] = marked[top:] * rng.uniform(0.2, 0.5)
    _write(marked, "15kV  X2,000  10um  0042  SEI", 12, (top + len(picture)) / 2 + 7, 14, 255, rng)
    return marked, picture[:top]


def scanned_margin(picture: Samples, rng: Generator) -> Pair:
    """Noisy paper all round, with soft edges."""
    margin = int(len(picture) * rng.uniform(0.03, 0.3))
    padding = [(margin, margin)] * 2 + [(0, 0)] * (picture.ndim - 2)
    cover = np.pad(np.zeros(picture.shape[:2]), margin, constant_values=1)
    page = np.pad(picture, padding, "reflect")
    return _blend(page, cv2.blur(cover, (2, 2)), rng.normal(240, 2, page.shape)), picture


def oval_field(picture: Samples, rng: Generator) -> Pair:
    y, x = np.indices(picture.shape[:2]) / len(picture) - 0.5
    radius = np.hypot(x * rng.uniform(0.85, 1), y)
    return _blend(picture, np.clip((radius - 0.5) * 100, 0, 1), rng.uniform(0, 12)), picture


def cut_out(picture: Samples, rng: Generator) -> Pair:
    """An outline drawn round the specimen, and the rest painted over."""
    y, x = np.indices(picture.shape[:2]) / len(picture) - 0.5
    edge = 0.53 + 0.05 * np.sin(rng.integers(3, 8) * np.arctan2(y, x) + rng.uniform(0, 6))
    return _blend(picture, 1.0 * (np.hypot(x, y) > edge), rng.choice([0, 128, 255])), picture


def stepped_mosaic(picture: Samples, rng: Generator) -> Pair:
    """Each column of tiles has drifted further down than the last."""
    y, x = np.indices(picture.shape[:2])
    drift = x * 4 // len(picture) * rng.integers(4, 20)
    empty = (y < drift) | (y >= len(picture) - drift.max() + drift)
    return _blend(picture, 1.0 * empty, 0), picture


def chequered_scale(picture: Samples, rng: Generator) -> Pair:
    marked, side = picture.copy(), len(picture)
    step, x, y = int(side * rng.uniform(0.03, 0.06)), side // 16, side - side // 14
    for block in range(5):
        marked[y : y + side // 60, x + block * step :][:, :step] = 255 * (block % 2 == 0)
    _write(marked, "1 mm", x, y - 8, side / 32, 255, rng)
    return marked, picture


def outlined_caption(picture: Samples, rng: Generator) -> Pair:
    marked, side = picture.copy(), len(picture)
    place, size = (side // 20, int(side * rng.choice([0.08, 0.5, 0.95]))), side / 700
    for ink, weight in ((0, 5), (255, 2)):
        cv2.putText(marked, "t = 12 min  z = 4", place, FONTS[0], size, (ink,) * 3, weight, 16)
    return marked, picture


def resampled_scale(picture: Samples, rng: Generator) -> Pair:
    """A bar and its caption in a figure that has been enlarged."""
    marked, side = picture.copy(), len(picture)
    x, y, ink = (
        int(side * rng.uniform(0.55, 0.7)),
        int(side * 0.93),
        255 * int(picture.mean() < 140),
    )
    marked[y : y + rng.integers(2, 9), x : x + side // 4] = ink
    _write(marked, "200 nm", x + 10, y - 9, side / 28, ink, rng)
    zoom = rng.uniform(1.1, 1.6)
    first, second = (
        cv2.resize(one, None, fx=zoom, fy=zoom, interpolation=2) for one in (marked, picture)
    )
    return first, second


def tape(picture: Samples, rng: Generator) -> Pair:
    """A tape or a dark rule, with ticks on both edges, that ends inside the picture."""
    side, (ground, ink) = len(picture), [(215, 10), (25, 235)][rng.integers(2)]
    breadth, pitch = int(side * rng.uniform(0.09, 0.15)), int(rng.integers(6, 14))
    rule = np.full((breadth, side, *picture.shape[2:]), ground, np.uint8)
    rule[: breadth // 5, ::pitch] = rule[-breadth // 5 :, ::pitch] = ink
    for number, x in enumerate(range(0, side, 10 * pitch)):
        _write(rule, str(number), x, 0.62 * breadth, breadth / 4, ink, rng)
    place = cv2.getRotationMatrix2D((side / 2, breadth / 2), rng.choice([0, 90, 3, 30]), 1)
    place[:, 2] += side * rng.uniform([-0.3, 0.2], [0.3, 0.8])
    cover = cv2.warpAffine(np.ones((breadth, side)), place, (side, side))
    laid = cv2.warpAffine(rule, place, (side, side), borderMode=cv2.BORDER_REPLICATE)
    return _blend(picture, cover, laid + rng.normal(0, 3, laid.shape)), picture


STYLES = [
    table_bar,
    translucent_bar,
    scanned_margin,
    oval_field,
    cut_out,
    stepped_mosaic,
    chequered_scale,
    outlined_caption,
    resampled_scale,
    tape,
]
