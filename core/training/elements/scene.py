"""A generated picture with its true outlines, and the random draws that pictures are made of."""

import math
from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

Labels = NDArray[np.int32]
Field = NDArray[Any]


@dataclass(frozen=True)
class Scene:
    """`labels` numbers each element's visible pixels from 1, and is 0 elsewhere."""

    grey: Field
    labels: Labels


class Dice:
    """Random numbers, and random square fields of one side."""

    def __init__(self, seed: int | list[int], side: int) -> None:
        self.rng = np.random.default_rng(seed)
        self.side = side
        self.x = np.arange(side, dtype=np.float32)[None]
        self.y = self.x.T

    def chance(self, probability: float) -> bool:
        return self.rng.random() < probability

    def between(self, low: float, high: float) -> float:
        return self.rng.uniform(low, high)

    def scale(self, low: float, high: float) -> float:
        """Uniform in the log."""
        return math.exp(self.between(math.log(low), math.log(high)))

    def pick(self, **odds: float) -> str:
        weights = np.array(list(odds.values()))
        return str(self.rng.choice(list(odds), p=weights / weights.sum()))

    def sign(self) -> int:
        return 1 if self.chance(0.5) else -1

    def normal(self, *shape: int) -> Field:
        return self.rng.standard_normal(shape, np.float32)

    def each(self, count: int, low: float = 0, high: float = 1) -> Field:
        return self.rng.uniform(low, high, count).astype(np.float32)

    def noise(self, grain_px: float) -> Field:
        """Smooth noise of about unit variance, unrelated between points `grain_px` apart."""
        knots = math.ceil(self.side / max(grain_px, 1)) + 2
        side = max(self.side, round(knots * min(grain_px, self.side / 2)))
        field = cv2.resize(self.normal(knots, knots), (side, side), interpolation=cv2.INTER_CUBIC)
        top, left = self.rng.integers(side - self.side + 1, size=2)
        return field[top : top + self.side, left : left + self.side]

    def fractal(self, grain_px: float) -> Field:
        """Noise with three levels of detail, of which `grain_px` is the coarsest."""
        fall = self.between(0.35, 0.9)
        levels = [fall**level * self.noise(max(2, grain_px / 2.3**level)) for level in range(3)]
        return np.asarray(sum(levels) / math.hypot(1, fall, fall**2))

    def axes(self) -> tuple[Field, Field]:
        """Each pixel's coordinates along and across a random direction, often an upright one."""
        angle = 0 if self.chance(0.2) else self.between(0, math.pi)
        cos, sin = math.cos(angle), math.sin(angle)
        return self.x * cos + self.y * sin, self.y * cos - self.x * sin


def blurred(field: Field, sigma_px: float) -> Field:
    """Close to a Gaussian blur, at a cost that does not grow with its width."""
    if sigma_px < 4:
        return cv2.GaussianBlur(field, (0, 0), max(sigma_px, 0.1))
    box = (2 * round(sigma_px * 1.2) + 1,) * 2
    return cv2.blur(cv2.blur(field, box), box)


def slope(dice: Dice, height: Field) -> Field:
    """The gradient towards a random light."""
    angle = dice.between(0, 2 * math.pi)
    cos, sin = math.cos(angle) / 2, math.sin(angle) / 2
    return cv2.filter2D(height, -1, np.array([[0, -sin, 0], [-cos, 0, cos], [0, sin, 0]]))


def centres(labels: Labels) -> tuple[Field, Field]:
    """The x and the y of each label's centre, from a quarter of its pixels."""
    sample = labels[::2, ::2]
    counts = np.bincount(sample.ravel(), minlength=labels.max() + 1).clip(1)
    y, x = (
        2 * np.bincount(sample.ravel(), along.ravel(), len(counts)) / counts
        for along in np.indices(sample.shape, float)
    )
    return x.astype(np.float32), y.astype(np.float32)
